-- One row: how much of the run was scored or read.
-- With no judges, a reply that was received stands for one that was scored.
with covered as (
    -- A run's tables may be older than this column.
    from coverage union all by name select 0 as not_applicable where false
),

replies as (
    select
        sum(if(judges > 0, coalesce(covered.not_applicable, 0), 0))::bigint as not_applicable,
        sum(planned - if(judges > 0, coalesce(covered.not_applicable, 0), 0))::bigint as replies,
        sum(if(judges > 0, covered.scored, covered.not_applicable))::bigint as scored
    from covered
    join suites using (run, suite)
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
