-- One row per reply that both sides have scored. `sides` names each side's run and model.
-- The unit is the persona, or the item in a suite with only one persona.
-- The simulated rounds of all tasks stand together, as if they were one more task.
with scored as (
    select
        side, suite, item_id, round, counted, reply_id, score,
        if(counted or paired, task, 'simulated rounds') as task,
        if(personas > 1, persona_id, item_id) as unit
    from reply_scores
    join sides using (run, model)
    join suites using (run, suite)
    join tasks using (run, suite, task)
    where score is not null
)

select
    suite as key, task, unit, item_id, round, counted,
    baseline.score as baseline,
    candidate.score as candidate,
    candidate.score - baseline.score as value,
    candidate.reply_id <> baseline.reply_id as reworded
from scored as baseline
join scored as candidate using (suite, item_id, round, task, unit, counted)
where baseline.side = 'baseline' and candidate.side = 'candidate'
order by suite, item_id, round
