-- One row per response in a rotating panel's shared sample, and judge other than its own: the mean
-- over its criteria. These are only for setting judges against each other, and are in no score.
select
    run, suite, model, item_id, round, judge, persona_id, task,
    avg(score) as score,
    min(status) as status,
    min(detail) as detail
from second_opinions_rows
group by run, suite, model, item_id, round, judge, persona_id, task
order by suite, model, item_id, round, judge
