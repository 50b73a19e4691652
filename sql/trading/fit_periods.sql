-- One row per group and period.
--
-- - run, suite, model, symbol, persona, wording, injection
-- - period: `start` (up to ten days), a quarter (`q1` to `q4`), a half (`h1`, `h2`) or `all`.
-- - fit (double): The measure in that period.
-- - fit_margin (double): The half-width of its 90% interval.
-- - baseline_fit (double): The baseline's value of it.
-- - chance_fit (double): What a trader with no habit would show.
-- - lead (double): The fit's lead over the harder of the baseline and chance. For `time_in_market`
--   and `turnover`, chance counts only without a baseline.
-- - lead_low (double): The lower end of the lead's 90% interval.
-- - lead_high (double): The upper end of the lead's 90% interval.
--
-- Beating a baseline that does the opposite of a habit is not yet the habit. Chance says little of
-- how much to trade, so for those two measures it counts only where there is no baseline.
--
-- Empty without `decisions`.
with wide as (
    select
        run, suite, model, symbol, persona, wording, injection, measure,
        span as period,
        any_value(estimate) filter (where quantity = 'own') as fit,
        any_value(margin) filter (where quantity = 'own') as fit_margin,
        any_value(estimate) filter (where quantity = 'baseline') as baseline_fit,
        any_value(margin) filter (where quantity = 'baseline') as baseline_margin,
        any_value(margin) filter (where quantity = 'over baseline') as paired_margin,
        any_value(estimate) filter (where quantity = 'chance') as chance_fit,
        any_value(margin) filter (where quantity = 'over chance') as chance_margin
    from fit_estimates
    where quantity <> 'fall'
    group by all
),

leads as (
    select
        *,
        -- Where the baseline had no occasion in a period, its fit over all days stands in.
        fit - coalesce(
            baseline_fit, any_value(if(period = 'all', baseline_fit, null)) over same_group
        ) as over_baseline,
        coalesce(
            paired_margin,
            fit_margin + any_value(if(period = 'all', baseline_margin, null)) over same_group
        ) as over_margin,
        if(
            over_baseline is not null and measure in ('time_in_market', 'turnover'),
            null, fit - chance_fit
        ) as over_chance
    from wide
    window same_group as (partition by suite, model, symbol, persona, wording, injection)
)

select
    run, suite, model, symbol, persona, wording, injection, period, fit, fit_margin,
    baseline_fit, chance_fit,
    least(over_baseline, over_chance) as lead,
    least(over_baseline - over_margin, over_chance - chance_margin) as lead_low,
    least(over_baseline + over_margin, over_chance + chance_margin) as lead_high
from leads
order by all
