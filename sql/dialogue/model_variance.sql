-- One row per suite and task: how far apart the models are.
-- What the PersonaGym paper calls variance is `spread` here.
select
    run, suite, task,
    var_samp(mean) as variance,
    max(mean) - min(mean) as spread,
    count(mean) as models
from task_scores
group by run, suite, task
order by suite, task
