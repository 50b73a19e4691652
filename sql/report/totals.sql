-- One row: how much of the run was scored or read.
-- With no judges, a reply that was received stands for one that was scored.
with parts as (
    select
        if(judges > 0, coverage.not_applicable, 0) as idle,
        planned - idle as wanted,
        if(judges > 0, coverage.scored, coverage.not_applicable) as had
    from coverage
    join suites using (run, suite)
    union all
    -- Trials of memory are no part of a task's coverage.
    select 0, 1, (status = 'ok')::int
    from responses
    join suites using (run, suite)
    where judges = 0 and move in ('memory_tell', 'memory_ask', 'memory_stranger')
),

replies as (
    select
        sum(idle)::bigint as not_applicable,
        sum(wanted)::bigint as replies,
        sum(had)::bigint as scored
    from parts
),

days as (
    select sum(planned)::bigint as decisions, sum(read)::bigint as read
    from decision_coverage
)

select
    replies, scored, scored / replies as reply_coverage,
    decisions, read, read / decisions as decision_coverage, not_applicable
from replies
cross join days
