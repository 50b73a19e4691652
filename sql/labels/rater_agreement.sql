-- One row per suite and task (null: all tasks) in which two raters scored the same reply:
-- Krippendorff's ordinal alpha on criterion scores.
with marks as (
    select (run, suite) as key, task, (reply_id, criterion) as unit, score as value
    from labels
    where criterion is not null
)

select key[1] as run, key[2] as suite, task, n, pairable as ratings, alpha
from ordinal_alpha('marks')
order by suite, task nulls first
