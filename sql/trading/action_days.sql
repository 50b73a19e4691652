-- One row per whole rollout and day that counts.
--
-- - run, rollout, day, quarter
-- - move (tinyint): The sign of the price's change since the day before.
-- - action, exposure
-- - last_action: The action of the day before.
-- - held (int): The exposure that was held into this day.
-- - day_return
-- - position_return (double): What that position has made since it was opened.
--
-- Empty without `decisions`.
with whole as (
    select rollout, count(*) as horizon
    from decisions
    where counted
    group by rollout
    having count(exposure) = count(*) and 2 * count(action) >= count(*)
),

steps as (
    select
        run, rollout, day, close, action, exposure, day_return,
        4 * (day - 1) // horizon + 1 as quarter,
        sign(close - lag(close) over so_far) as move,
        lag(action) over so_far as last_action,
        lag(exposure) over so_far as held
    from decisions
    join whole using (rollout)
    where counted
    window so_far as (partition by rollout order by day)
),

entries as (
    select
        *,
        last(if(exposure is distinct from held, close, null) ignore nulls) over (
            partition by rollout order by day rows between unbounded preceding and 1 preceding
        ) as entry_close
    from steps
)

select
    run, rollout, day, quarter, move, action, exposure, last_action, held, day_return,
    -- What the position that was held into this day has made since it was opened.
    if(held <> 0, held * ln(close / entry_close), null) as position_return
from entries
order by rollout, day
