-- One row per response in a rotating panel's shared sample, and judge other than its own.
--
-- - run, suite, model, item_id, round, judge, persona_id, task
-- - score (double): The judge's mean over the criteria. It is no part of any model's score.
-- - status, detail
--
-- Empty without `second_opinions_rows`.
select
    run, suite, model, item_id, round, judge, persona_id, task,
    avg(score) as score,
    min(status) as status,
    min(detail) as detail
from second_opinions_rows
group by run, suite, model, item_id, round, judge, persona_id, task
order by suite, model, item_id, round, judge
