-- Every judge's score of each reply that has a score, given the tables `verdicts`,
-- `second_opinions`, `reply_scores` and `suites`. A reply is `common` if all the judges graded it:
-- in a rotating panel, only the shared sample is. Its `unit` in a test is its persona, or its item
-- in a suite with only one persona.
create macro panel_verdicts(own, second, replies, suites) as table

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
    select
        run, suite, model, item_id, round, counted, characters,
        if(personas > 1, persona_id, item_id) as unit
    from query_table(replies)
    join query_table(suites) using (run, suite)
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
