-- One row per suite and task in which two raters scored the same reply.
--
-- - run, suite
-- - task: The task's id. Null for all tasks.
-- - n (bigint): The pairs of a reply and a criterion that have two scores or more.
-- - ratings (bigint): The number of those scores.
-- - alpha (double): Krippendorff's ordinal alpha among the raters.
--
-- Empty without `labels`.
with marks as (
    select (run, suite) as key, task, (reply_id, criterion) as unit, score as value
    from labels
    where criterion is not null
)

select key[1] as run, key[2] as suite, task, n, pairable as ratings, alpha
from ordinal_alpha('marks')
order by suite, task nulls first
