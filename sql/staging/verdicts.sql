-- One row per usable response and judge: the mean over its criteria.
select
    run, suite, model, item_id, round, judge, persona_id, task,
    avg(score) as score,
    bool_or(refused) as refused,
    min(status) as status
from judgments
group by run, suite, model, item_id, round, judge, persona_id, task
order by suite, model, item_id, round, judge
