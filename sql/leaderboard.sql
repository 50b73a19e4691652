-- One row per suite and model: the mean of its task means, which in PersonaGym is the
-- PersonaScore. With a task missing it is null.
with scores as (
    select (suite, model) as key, task, persona_id as unit, score as value
    from persona_task_scores
),

task_counts as (
    select suite, count(*) as tasks
    from tasks
    where not paired
    group by suite
),

estimates as (
    select key[1] as suite, key[2] as model, tasks, n, mean, sd, nullif(margin, 0) as margin
    from clustered_means('scores')
    where task is null
),

whole as (
    select suite, model, n, mean as score, sd, margin
    from estimates
    join task_counts using (suite, tasks)
),

covered as (
    select run, suite, model, sum(scored) / sum(planned) as coverage, bool_and(enough) as complete
    from coverage
    group by run, suite, model
)

select
    run, suite, model, score, sd,
    score - margin as ci_low,
    score + margin as ci_high,
    if(score is null, null, rank() over by_score) as rank,
    coverage, complete, n,
    score * 20 as points,
    score >= 4.9 as near_ceiling
from covered
left join whole using (suite, model)
window by_score as (partition by suite order by round(score, 9) desc nulls last)
order by suite, rank nulls last, model
