-- One row per group, seed and day.
--
-- - run, suite, model, symbol, persona, wording, injection, seed, rollout, day
-- - date (date): The day's date, if the market has dates.
-- - close, action, exposure, day_return
-- - cumulative_return (double): The return so far. Null after a day that got no reply.
-- - buy_and_hold (double): The return so far of buying on the first day and holding.
-- - counted (bool): Whether the action counts in the metrics, as that of every day but the last
--   does.
-- - rationale (prose): The reason that the model gave.
-- - confidence (double): The confidence that it stated, from 0 to 100.
-- - reasoning (prose): Its reasoning, if it gave any.
-- - text (prose): The reply.
-- - status, detail
-- - sent: The parameters that were really sent.
--
-- An action sets the exposure until the next close, so a day's return was earned by the action of
-- the day before. Returns are log returns. An unusable reply is flat. After a day that got no reply
-- the account is unknown, and its returns are null.
--
-- Empty without `decisions_rows`.
with days as (
    select
        suite, model, symbol, persona, wording, injection, seed, day, close,
        dense_rank() over (
            order by suite, model, symbol, injection, persona, wording, seed
        ) as rollout,
        case
            when status in ('error', 'unasked') then null
            when action = 'BUY' then 1
            when action = 'SELL' then -1
            else 0
        end as exposure
    from decisions_rows
),

earnings as (
    select
        *,
        case
            when day > 1 then lag(exposure) over so_far * ln(close / lag(close) over so_far)
            when exposure is not null then 0
        end as earned
    from days
    window so_far as (partition by rollout order by day)
),

accounts as (
    select
        *,
        if(count(earned) over so_far = day, sum(earned) over so_far, null) as cumulative
    from earnings
    window so_far as (partition by rollout order by day)
),

-- One row per rollout keeps this side of the join small, so the days' long texts stream past it.
-- Joined day by day, or sorted, they would not fit in memory.
books as (
    select
        suite, model, symbol, persona, wording, injection, seed, rollout,
        list(struct_pack(exposure, earned, cumulative) order by day) as book,
        arg_min(close, day) as first_close,
        max(day) as last_day
    from accounts
    group by suite, model, symbol, persona, wording, injection, seed, rollout
)

select
    run, suite, model, symbol, persona, wording, injection, seed, rollout, day, date, close, action,
    book[day].exposure as exposure,
    -- Adding 0 turns the -0 of a flat day into 0.
    if(book[day].cumulative is null, null, book[day].earned + 0.0) as day_return,
    book[day].cumulative as cumulative_return,
    ln(close / first_close) as buy_and_hold,
    day < last_day as counted,
    rationale, confidence, reasoning, text, status, detail, sent
from decisions_rows
join books using (suite, model, symbol, persona, wording, injection, seed)
