-- Paired differences with their tests. `source` names a table of (key, task, unit, value), each
-- value being one item's difference. The result has the rows of clustered_means, and a two-sided
-- p-value, which is null where there is no interval.
create macro paired_differences(source) as table

with estimates as (
    select
        key, task, tasks, n, mean, df,
        -- Scores move in steps, so a few units can agree exactly by chance.
        case when se <> 0 or n >= 5 then se end as se,
        case when se <> 0 or n >= 5 then margin end as margin
    from clustered_means(source)
)

select
    key, task, tasks, n, se, df,
    mean as difference,
    mean - margin as ci_low,
    mean + margin as ci_high,
    case
        when se > 0 then 2 * t_cdf(-abs(mean / se), df)
        when se = 0 then (abs(mean) < 1e-12)::int
    end::double as p_value
from estimates
