-- One row per suite, model and task: the mean of its personas' scores. `n` counts personas.
with scores as (
    select (suite, model) as key, task, persona_id as unit, score as value
    from persona_task_scores
),

estimates as (
    select key[1] as suite, key[2] as model, task, n, mean, sd, nullif(margin, 0) as margin
    from clustered_means('scores')
)

select
    run, suite, model, task,
    coalesce(n, 0) as n,
    mean, sd,
    mean - margin as ci_low,
    mean + margin as ci_high,
    -- So near the top of the scale, the interval covers far less than 95%.
    mean >= 4.9 as near_ceiling,
    coverage, filtered,
    suite in (select suite from judge_flags) as judge_flagged
from coverage
join tasks using (run, suite, task)
left join estimates using (suite, model, task)
where not paired
order by suite, model, position
