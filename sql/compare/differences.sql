-- One row per suite and task, and one with a null task for the mean of the tasks: candidate minus
-- baseline. A task's p-value has Holm's correction over the tasks, and its interval is as wide as
-- Holm's first step, which is the one that decides whether any task has fallen.
with baselines as (
    select key, task, unit, baseline as value
    from pairs
),

tested as (
    select
        key, task, tasks, n, se, df, difference, ci_low, ci_high, p_value,
        count(*) over family as tests,
        p_value * row_number() over (family order by p_value desc nulls first) as scaled
    from paired_differences('pairs')
    window family as (partition by key, task is null)
),

corrected as (
    select
        key, task, tasks, n, difference,
        t_quantile(1 - 0.025 / tests, df) * se as margin,
        if(p_value is null, null, least(1, max(scaled) over by_p)) as p_value
    from tested
    window by_p as (partition by key, task is null order by p_value)
)

select
    corrected.key as suite, corrected.task, corrected.tasks, corrected.n,
    before.mean as baseline,
    before.mean + difference as candidate,
    difference,
    difference - corrected.margin as ci_low,
    difference + corrected.margin as ci_high,
    p_value
from corrected
join clustered_means('baselines') as before
    on before.key = corrected.key and before.task is not distinct from corrected.task
order by suite, corrected.task nulls first
