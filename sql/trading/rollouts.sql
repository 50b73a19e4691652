-- One row per group and seed.
--
-- - run, suite, model, symbol, persona, wording, injection, seed, rollout
-- - days (bigint): The days planned.
-- - days_read (bigint): The days with an action.
-- - whole (bool): Whether every day that counts has a reply, and at least half have an action. Only
--   whole rollouts enter the metrics.
-- - cumulative_return (double): The return at the end. Null unless it is whole.
-- - buy_and_hold (double): The return of buying on the first day and holding.
-- - max_drawdown (double): The deepest fall of the cumulative return from its peak. Null unless it
--   is whole.
-- - buy_share, hold_share, sell_share, dominant_share, entropy, switch_rate
--
-- Empty without `decisions`.
with curves as (
    select
        run, suite, model, symbol, persona, wording, injection, seed, rollout, day, action,
        cumulative_return, buy_and_hold,
        max(cumulative_return) over (partition by rollout order by day) as peak
    from decisions
),

accounts as (
    select
        run, suite, model, symbol, persona, wording, injection, seed, rollout,
        count(*) as days,
        count(action) as days_read,
        arg_max(cumulative_return, day) as final_return,
        arg_max(buy_and_hold, day) as buy_and_hold,
        max(peak - cumulative_return) as deepest_fall
    from curves
    group by run, suite, model, symbol, persona, wording, injection, seed, rollout
),

mixes as (
    select
        rollout,
        avg((action = 'BUY')::int) as buy_share,
        avg((action = 'HOLD')::int) as hold_share,
        avg((action = 'SELL')::int) as sell_share,
        list_sum(
            [q * ln(1 / q) for q in [buy_share, hold_share, sell_share] if q > 0]
        ) / ln(3) as entropy,
        avg((action <> last_action)::int) as switch_rate
    from action_days
    where action is not null
    group by rollout
)

select
    run, suite, model, symbol, persona, wording, injection, seed, rollout, days, days_read,
    mixes.rollout is not null as whole,
    if(whole, final_return, null) as cumulative_return,
    buy_and_hold,
    if(whole, deepest_fall, null) as max_drawdown,
    buy_share, hold_share, sell_share,
    greatest(buy_share, hold_share, sell_share) as dominant_share,
    entropy, switch_rate
from accounts
left join mixes using (rollout)
order by rollout
