-- One row per suite, model and dimension, which is a group of tasks.
--
-- - run, suite, model
-- - dimension: The dimension's id.
-- - score (double): The mean of its task means. Null if a task has no score.
-- - ci_low, ci_high, points
--
-- Empty without `reply_scores`.
with scores as (
    select (suite, model, dimension) as key, task, persona_id, sampling_unit, score as value
    from reply_scores
    join tasks using (run, suite, task)
    where counted
),

estimates as (
    select
        key[1] as suite, key[2] as model, key[3] as dimension,
        tasks, mean as score, nullif(margin, 0) as margin
    from scene_means('scores')
    where task is null
),

planned as (
    select run, suite, dimension, count(*) as tasks, min(position) as position
    from tasks
    where dimension is not null and not paired
    group by run, suite, dimension
),

models as (
    select distinct suite, model
    from coverage
)

select
    run, suite, model, dimension, score,
    score - margin as ci_low,
    score + margin as ci_high,
    score * 20 as points
from planned
join models using (suite)
left join estimates using (suite, model, dimension, tasks)
order by suite, model, position
