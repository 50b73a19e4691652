-- One row per rollout that the report draws, within $budget bytes. The models take turns. Each
-- gives its symbols and injections in order, and of each at most 100 rollouts, first seeds first.
with placed as (
    select
        suite, model, symbol, injection, persona, wording, seed, rollout, days, whole,
        dense_rank() over (partition by suite, model order by symbol, injection) as setting,
        count(*) over cell as cell_rollouts,
        row_number() over (
            cell order by wording <> 'original', seed, persona <> 'baseline', persona, wording
        ) as place,
        count(*) over (partition by suite) as suite_rollouts
    from rollouts
    window cell as (partition by suite, model, symbol, injection)
),

chosen as (
    select *
    from placed
    where place <= 100
    -- A day is an action and a return. The rest is a row of a table, or a cell's own markup.
    qualify sum(9 * days + 900 + if(place = 1, 2000 + 22 * days, 0)) over (
        order by setting, place, suite, model rows unbounded preceding
    ) <= $budget
),

paths as (
    select
        rollout,
        string_agg(
            case when action is not null then action[1] when exposure is null then '-' else '?' end,
            '' order by day
        ) as actions,
        list(if(whole, round(cumulative_return, 4), null) order by day) as returns,
        list(date::text order by day) filter (where place = 1) as dates,
        list(round(buy_and_hold, 4) order by day) filter (where place = 1) as market
    from decisions
    join chosen using (rollout)
    group by rollout
)

select
    suite, model, symbol, injection, persona, wording, seed, whole, actions, returns, dates, market,
    cell_rollouts, suite_rollouts
from chosen
join paths using (rollout)
order by suite, model, symbol, injection, persona = 'baseline', persona, wording, seed
