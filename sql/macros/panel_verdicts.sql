-- Every judge's score of each reply, given the tables `verdicts` and `second_opinions`.
-- A reply is `common` if all the judges graded it: in a rotating panel, only the shared sample is.
create macro panel_verdicts(own, second) as table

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
)

select
    run, suite, model, item_id, round, judge, persona_id, task, score,
    avg(score) over reply as panel_score,
    count(*) filter (where status = 'ok') over reply = panel as common
from given
join panels using (suite)
window reply as (partition by suite, model, item_id, round)
