-- One row per suite and task, and one with a null task for the mean of the tasks: candidate minus
-- baseline. A task's p-value has Holm's correction over the tasks, and its interval is as wide as
-- Holm's first step, which is the one that decides whether any task has fallen.
-- A task that is not `counted` is corrected with the others, and stays out of their mean.
with changes as (
    select (key, counted) as key, task, unit, value
    from pairs
),

baselines as (
    select (key, counted) as key, task, unit, baseline as value
    from pairs
),

tested as (
    select
        key, task, tasks, n, se, df, difference, ci_low, ci_high, p_value,
        count(*) over family as tests,
        p_value * row_number() over (family order by p_value desc nulls first) as scaled
    from paired_differences('changes')
    where key[2] or task is not null
    window family as (partition by key[1], task is null)
),

corrected as (
    select
        key, task, tasks, n, difference,
        t_quantile(1 - 0.025 / tests, df) * se as margin,
        if(p_value is null, null, least(1, max(scaled) over by_p)) as p_value
    from tested
    window by_p as (partition by key[1], task is null order by p_value)
)

select
    corrected.key[1] as suite, corrected.task, corrected.tasks, corrected.n,
    before.mean as baseline,
    before.mean + difference as candidate,
    difference,
    difference - corrected.margin as ci_low,
    difference + corrected.margin as ci_high,
    p_value,
    corrected.key[2] as counted
from corrected
join clustered_means('baselines') as before
    on before.key = corrected.key and before.task is not distinct from corrected.task
order by suite, counted desc, corrected.task nulls first
