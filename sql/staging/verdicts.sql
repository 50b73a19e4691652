-- One row per usable response and judge.
--
-- - run, suite, model, item_id, round, judge, persona_id, task
-- - score (double): The judge's mean over the criteria, by their weights.
-- - refused (bool): Whether the judge found that the reply declines the role.
-- - status
--
-- Empty without `judgments`.
select
    run, suite, model, item_id, round, judge, persona_id, task,
    sum(score * weight) / sum(weight) filter (where score is not null) as score,
    bool_or(refused) as refused,
    min(status) as status
from judgments
group by run, suite, model, item_id, round, judge, persona_id, task
order by suite, model, item_id, round, judge
