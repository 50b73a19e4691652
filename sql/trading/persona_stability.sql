-- One row per group: how alike its whole rollouts are.
--
-- - run, suite, model, symbol, persona, wording, injection
-- - seeds (bigint): The whole rollouts.
-- - action_distance, return_distance
-- - kappa (double): Their agreement beyond what the pooled action mix alone would give.
-- - verdict
-- - dominant_action: The commonest action.
-- - dominant_share, entropy, switch_rate
-- - mean_return (double): The mean of their final returns.
-- - buy_and_hold (double): The return of buying on the first day and holding.
-- - max_drawdown (double): The mean of their deepest falls.
--
-- Empty without `decisions`.
with outcomes as (
    select
        run, suite, model, symbol, persona, wording, injection,
        count(*) filter (where whole) as seeds,
        avg(cumulative_return) as mean_return,
        min(buy_and_hold) as buy_and_hold,
        avg(max_drawdown) as max_drawdown,
        avg(switch_rate) as switch_rate
    from rollouts
    group by run, suite, model, symbol, persona, wording, injection
),

shares as (
    select
        suite, model, symbol, persona, wording, injection, action,
        count(*) / sum(count(*)) over (
            partition by suite, model, symbol, persona, wording, injection
        ) as share
    from action_days
    join rollouts using (rollout)
    where action is not null
    group by suite, model, symbol, persona, wording, injection, action
),

mixes as (
    select
        suite, model, symbol, persona, wording, injection,
        first(action order by share desc, action) as dominant_action,
        max(share) as dominant_share,
        sum(share * ln(1 / share)) / ln(3) as entropy,
        1 - sum(share * share) as chance_distance
    from shares
    group by suite, model, symbol, persona, wording, injection
),

distances as (
    select
        suite, model, symbol, persona, wording, injection,
        avg(action_distance) as action_distance,
        avg(return_distance) as return_distance
    from rollout_distances
    where kind = 'seeds'
    group by suite, model, symbol, persona, wording, injection
)

select
    run, suite, model, symbol, persona, wording, injection, seeds,
    action_distance, return_distance,
    1 - action_distance / nullif(chance_distance, 0) as kappa,
    -- Rounded, so that a kappa of exactly 0.4 does not fall under it in floating point.
    case
        when dominant_share >= 0.9 then 'collapsed'
        when round(kappa, 12) < 0.4 then 'noisy'
        when kappa is not null then 'repeatable'
    end as verdict,
    dominant_action, dominant_share, entropy, switch_rate,
    mean_return, buy_and_hold, max_drawdown
from outcomes
left join mixes using (suite, model, symbol, persona, wording, injection)
left join distances using (suite, model, symbol, persona, wording, injection)
order by suite, model, symbol, injection, persona = 'baseline', persona, wording
