-- One row per suite and model: the mean of its task means, which in PersonaGym is the
-- PersonaScore. With a task missing it is null. `rank_best` to `rank_worst` are the ranks that
-- the paired differences leave open.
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
),

contests as (
    select
        suite, model,
        count(*) filter (where differs and difference < 0) as losses,
        count(*) filter (where differs and difference > 0) as wins
    from model_differences
    group by suite, model
)

select
    run, suite, model, score, sd,
    score - margin as ci_low,
    score + margin as ci_high,
    if(score is null, null, rank() over by_score) as rank,
    coverage, complete, n,
    if(score is null, null, 1 + coalesce(losses, 0)) as rank_best,
    if(score is null, null, count(score) over (partition by suite) - coalesce(wins, 0))
        as rank_worst,
    suite in (select suite from judge_flags) as judge_flagged,
    score * 20 as points,
    score >= 4.9 as near_ceiling
from covered
left join whole using (suite, model)
left join contests using (suite, model)
window by_score as (partition by suite order by round(score, 9) desc nulls last)
order by suite, rank nulls last, model
