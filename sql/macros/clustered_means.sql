-- Means with 95% t intervals whose unit is the persona (Miller, arXiv 2411.00640).
--
-- `source` names a table of (key, task, unit, value). The result has one row per key and task,
-- and one per key with a null task: the mean of its task means. A unit's values are averaged
-- first. The overall error is clustered by unit, with each task's residuals scaled by
-- sqrt(n / (n - 1)): where all units span all tasks it is the plain error of the units' means,
-- and where none is in two tasks it is Welch's. Units that weigh unequally have fewer degrees of
-- freedom (Satterthwaite). `margin` is the interval's half-width, and 0 with no variation.
--
-- A task with one unit has no spread of its own, so no margin. The overall error then takes every
-- residual from the overall mean, as surveys collapse strata, and scales it for its unit's share
-- of that mean. A real gap between tasks then counts as noise, which errs wide. If one unit
-- carries most of the weight, there is less than one degree of freedom, and no overall margin.
create macro clustered_means(source) as table

with unit_values as (
    select key, task, unit, avg(value) as value
    from query_table(source)
    where value is not null
    group by key, task, unit
),

task_means as (
    select key, task, count(*) as n, avg(value) as mean, stddev_samp(value) as sd
    from unit_values
    group by key, task
),

task_totals as (
    select key, count(*) as tasks, avg(mean) as mean, min(n) as fewest
    from task_means
    group by key
),

unit_totals as (
    select
        key,
        avg(value) as value,
        sum(1 / n) as weight,
        case
            when fewest > 1 then sum((value - task_means.mean) / sqrt(n * nullif(n - 1, 0)))
            else sum((value - task_totals.mean) / n) / sqrt(greatest(1 - weight / tasks, 1e-9))
        end as influence
    from unit_values
    join task_means using (key, task)
    join task_totals using (key)
    group by key, unit, tasks, fewest
),

overall as (
    select
        key, tasks, count(*) as n, mean, stddev_samp(value) as sd,
        round(sum(weight ^ 2) ^ 2 / sum(weight ^ 4) - 1, 6) as df,
        case when fewest > 1 or df >= 1 then sqrt(sum(influence ^ 2)) / tasks end as se
    from unit_totals
    join task_totals using (key)
    group by key, tasks, mean, fewest
),

estimates as (
    select key, task, 1 as tasks, n, mean, sd, sd / sqrt(n) as se, n - 1 as df
    from task_means
    union all
    select key, null, tasks, n, mean, sd, se, df
    from overall
)

select
    key, task, tasks, n, mean, sd,
    nullif(df, 0) as df,
    -- Rounding can leave a trace of variation where there is none.
    case when se < 1e-12 then 0 else se end as se,
    t_quantile(0.975, nullif(df, 0)) * case when se < 1e-12 then 0 else se end as margin
from estimates
