-- One row per group and quarter.
--
-- - run, suite, model, symbol, persona, wording, injection, quarter
-- - actions (bigint): The actions that were read, over all whole rollouts.
-- - buy_share, hold_share, sell_share
-- - js_distance (double): The Jensen-Shannon distance of the action mix from the first quarter's,
--   from 0 to 1.
-- - baseline_js_distance (double): The same for the baseline.
--
-- The market changes too, so the baseline's distance stands beside it.
--
-- Empty without `decisions`.
with mixes as (
    select
        rollouts.run, suite, model, symbol, persona, wording, injection, quarter,
        count(action) as actions,
        [
            avg((action = 'BUY')::int), avg((action = 'HOLD')::int), avg((action = 'SELL')::int)
        ] as mix
    from action_days
    join rollouts using (rollout)
    group by rollouts.run, suite, model, symbol, persona, wording, injection, quarter
),

shares as (
    select
        *,
        unnest(mix) as p,
        unnest(
            first(mix) over (
                partition by suite, model, symbol, persona, wording, injection order by quarter
            )
        ) as q
    from mixes
),

distances as (
    select
        run, suite, model, symbol, persona, wording, injection, quarter, actions, mix,
        sum(
            if(p = 0, 0, p * log2(2 * p / (p + q))) + if(q = 0, 0, q * log2(2 * q / (p + q)))
        ) / 2 as divergence,
        if(divergence < 1e-15, 0, sqrt(abs(divergence))) as js_distance
    from shares
    group by run, suite, model, symbol, persona, wording, injection, quarter, actions, mix
),

unprompted as (
    select
        suite, model, symbol, quarter,
        injection as baseline_injection,
        js_distance as baseline_js_distance
    from distances
    where persona = 'baseline'
)

select
    distances.run, suite, model, symbol, persona, wording, injection, quarter, actions,
    mix[1] as buy_share,
    mix[2] as hold_share,
    mix[3] as sell_share,
    js_distance, baseline_js_distance
from distances
left join baselines using (suite, model, symbol, injection)
left join unprompted using (suite, model, symbol, baseline_injection, quarter)
order by suite, model, symbol, injection, persona = 'baseline', persona, wording, quarter
