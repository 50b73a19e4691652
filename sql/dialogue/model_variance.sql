-- One row per suite and task: how far apart the models are.
--
-- - run, suite, task
-- - variance (double): The sample variance of the models' means.
-- - spread (double): The highest mean minus the lowest.
-- - models (bigint): The models with a mean.
--
-- What the PersonaGym paper calls variance is `spread` here.
--
-- Empty without `reply_scores`.
select
    run, suite, task,
    var_samp(mean) as variance,
    max(mean) - min(mean) as spread,
    count(mean) as models
from task_scores
group by run, suite, task
order by suite, task
