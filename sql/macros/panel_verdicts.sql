-- Every judge's score of each reply that has a score, given the tables `verdicts`,
-- `second_opinions` and `reply_scores`. A reply is `common` if all the judges graded it: in a
-- rotating panel, only the shared sample is.
create macro panel_verdicts(own, second, replies) as table

with given as (
    select run, suite, model, item_id, round, judge, persona_id, task, score, status
    from query_table(own)
    union all
    select run, suite, model, item_id, round, judge, persona_id, task, score, status
    from query_table(second)
),

panels as (
    select suite, count(distinct judge) as panel
    from given
    group by suite
),

scored as (
    select run, suite, model, item_id, round, counted, characters, sampling_unit as unit
    from query_table(replies)
    where score is not null
)

select
    run, suite, model, item_id, round, judge, persona_id, task, score, counted, characters, unit,
    avg(score) over reply as panel_score,
    count(*) filter (where status = 'ok') over reply = panel as common
from given
join scored using (run, suite, model, item_id, round)
join panels using (suite)
window reply as (partition by suite, model, item_id, round)
