-- One row per suite and task in which two judges scored the same reply. It needs no labels.
--
-- - run, suite
-- - task: The task's id. Null for all tasks.
-- - n (bigint): The pairs of a reply and a criterion that have two scores or more.
-- - ratings (bigint): The number of those scores.
-- - alpha (double): Krippendorff's ordinal alpha among the judges.
--
-- A reply that two models gave counts once.
--
-- Empty without `judgments`.
with given as (
    select run, suite, model, item_id, round, task, judge, criterion, score
    from judgments
    union all
    select run, suite, model, item_id, round, task, judge, criterion, score
    from second_opinions_rows
),

marks as (
    select
        (run, suite) as key, task, (reply_id, criterion) as unit,
        arg_min(score, (model, item_id)) as value
    from given
    join responses using (run, suite, model, item_id, round, task)
    join suites using (run, suite)
    where score is not null and (judges > 1 or suite in (select suite from second_opinions))
    group by run, suite, task, reply_id, criterion, judge
)

select key[1] as run, key[2] as suite, task, n, pairable as ratings, alpha
from ordinal_alpha('marks')
order by suite, task nulls first
