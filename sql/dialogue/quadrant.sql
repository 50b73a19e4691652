-- One row per suite and model that has a score for every task on the two axes.
--
-- - run, suite, model
-- - x, y (double): The mean of the tasks on this axis.
-- - x_median, y_median (double): The models' median on this axis.
-- - quadrant: Which side of the medians it lies on, such as `high x, low y`. On a median counts as
--   high.
--
-- One with a task missing is left out.
--
-- Empty without `tasks where axis is not null`.
with axes as (
    select
        run, suite, model,
        avg(mean) filter (where axis = 'x') as x,
        avg(mean) filter (where axis = 'y') as y
    from task_scores
    join tasks using (run, suite, task)
    where axis is not null
    group by run, suite, model
    having count(mean) = any (
        select count(*) from tasks
        where tasks.suite = task_scores.suite and axis is not null and not paired
    )
)

select
    run, suite, model, x, y,
    median(x) over (partition by suite) as x_median,
    median(y) over (partition by suite) as y_median,
    if(x > x_median - 1e-9, 'high', 'low') || ' x, '
        || if(y > y_median - 1e-9, 'high', 'low') || ' y' as quadrant
from axes
where x is not null and y is not null
order by suite, model
