-- Rates with 95% intervals, where events cluster in units such as conversations.
--
-- `source` names (key, hits, n), a row for each unit. The result has a row per key. The upper bound
-- is reckoned as if one more unit had been all hits, and the lower as if one more had had none,
-- each from a beta distribution with that rate's mean and cluster variance. With one trial a unit,
-- this is exactly Clopper and Pearson's interval. So a rate of 0 has an upper bound, which only
-- more units bring down: a fault that takes over whole conversations is missed by a few long ones.
create macro clustered_rates(source) as table

with totals as (
    select
        key,
        count(*) as units,
        sum(hits)::double as hit,
        sum(n)::double as tried,
        sum(hits ^ 2) as hit_squares,
        sum(hits * n::double) as products,
        sum(n ^ 2) as squares,
        squares / tried as extra
    from query_table(source)
    where n > 0
    group by key
),

sides as (
    select
        *,
        (hit + side * extra) / (tried + extra) as mean,
        hit_squares - 2 * mean * products + mean ^ 2 * squares
            + ((side - mean) * extra) ^ 2 as residuals,
        -- Kish's count: units of unequal size are worth fewer.
        (tried + extra) ^ 2 / (squares + extra ^ 2) as worth,
        residuals / (tried + extra) ^ 2 * worth / (worth + 1) as variance,
        greatest(mean * (1 - mean) / variance - 1, 1) as trials
    from totals, (values (0), (1)) as both_sides (side)
),

bounds as (
    select
        key, units, hit, tried, side,
        case
            when hit = side * tried then side
            else beta_quantile(0.025 + 0.95 * side, mean * trials, (1 - mean) * trials)
        end as bound
    from sides
)

select
    key, units,
    hit::bigint as hits,
    tried::bigint as n,
    hit / tried as rate,
    least(hit / tried, min(bound) filter (side = 0)) as ci_low,
    greatest(hit / tried, min(bound) filter (side = 1)) as ci_high
from bounds
group by key, units, hit, tried
