-- One row per whole rollout, measure and day that gave an occasion to show that habit.
--
-- - run, rollout, day, quarter
-- - measure: The measure of fit.
-- - side (int): 1 or -1. A measure is the mean of `shown` on side 1, less its mean on side -1.
-- - shown (int): How much of the habit the day's action shows.
-- - chance (double): What a trader with no habit would show.
--
-- A measure is the mean of `shown` on side 1, less its mean on side -1 if it has two sides.
-- `chance` is what a trader with no habit would show. For following the price, that is a trader
-- with this one's mix of actions in the quarter: always buying follows a rising market too.
--
-- Empty without `decisions`.
with choices as (
    select
        run, rollout, day, quarter, move, exposure, day_return, position_return,
        if(last_action is null, null, abs(exposure - held)) as traded,
        if(held <> 0, (exposure <> held)::int, null) as exited,
        avg((exposure = 1)::int) over same_quarter as buys,
        avg((exposure = -1)::int) over same_quarter as sells
    from action_days
    where action is not null
    window same_quarter as (partition by rollout, quarter)
),

habits (run, rollout, day, quarter, measure, side, shown, chance) as (
    select
        run, rollout, day, quarter, 'follow_rate', abs(move), (exposure = move)::int,
        if(move > 0, buys, sells)
    from choices
    union all
    select run, rollout, day, quarter, 'time_in_market', 1, abs(exposure), 2 / 3 from choices
    union all
    select run, rollout, day, quarter, 'turnover', 1, traded, 8 / 9 from choices
    union all
    select run, rollout, day, quarter, 'loss_exit_gap', -sign(day_return), exited, 0 from choices
    union all
    select run, rollout, day, quarter, 'realisation_gap', sign(position_return), exited, 0
    from choices
)

select run, rollout, day, quarter, measure, side, shown, chance
from habits
where side <> 0 and shown is not null
