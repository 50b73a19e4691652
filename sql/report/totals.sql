-- One row: how much of the run was scored or read.
-- With no judges, a reply that was received stands for one that was scored.
with replies as (
    select
        sum(if(judges > 0, coverage.not_applicable, 0))::bigint as not_applicable,
        sum(planned - if(judges > 0, coverage.not_applicable, 0))::bigint as replies,
        sum(if(judges > 0, coverage.scored, coverage.not_applicable))::bigint as scored
    from coverage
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
