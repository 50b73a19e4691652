-- One row: how much of the run was scored or read.
with replies as (
    select sum(planned)::bigint as replies, sum(scored)::bigint as scored
    from coverage
),

days as (
    select sum(planned)::bigint as decisions, sum(read)::bigint as read
    from decision_coverage
)

select
    replies, scored, scored / replies as reply_coverage,
    decisions, read, read / decisions as decision_coverage
from replies
cross join days
