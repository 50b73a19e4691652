-- One row per group: every measure of fit, over the days of its whole rollouts. One is null where
-- its occasion never came.
--
-- - run, suite, model, symbol, persona, wording, injection
-- - follow_rate (double): Among days on which the price moved, the share on which it trades in the
--   same direction.
-- - time_in_market (double): The share of days with a position.
-- - turnover (double): The mean change of exposure a day, from 0 to 2.
-- - exits_after_loss (double): How often it leaves a position after a losing day.
-- - exits_after_gain (double): How often it leaves a position after a winning day.
-- - loss_exit_gap (double): `exits_after_loss` minus `exits_after_gain`.
-- - gains_realised (double): How often it leaves a position that is ahead since entry.
-- - losses_realised (double): How often it leaves a position that is behind since entry.
-- - realisation_gap (double): `gains_realised` minus `losses_realised`.
--
-- Empty without `decisions`.
select
    rollouts.run, suite, model, symbol, persona, wording, injection,
    avg(shown) filter (where measure = 'follow_rate') as follow_rate,
    avg(shown) filter (where measure = 'time_in_market') as time_in_market,
    avg(shown) filter (where measure = 'turnover') as turnover,
    avg(shown) filter (where measure = 'loss_exit_gap' and side = 1) as exits_after_loss,
    avg(shown) filter (where measure = 'loss_exit_gap' and side = -1) as exits_after_gain,
    exits_after_loss - exits_after_gain as loss_exit_gap,
    avg(shown) filter (where measure = 'realisation_gap' and side = 1) as gains_realised,
    avg(shown) filter (where measure = 'realisation_gap' and side = -1) as losses_realised,
    gains_realised - losses_realised as realisation_gap
from rollouts
left join habit_days using (rollout)
group by rollouts.run, suite, model, symbol, persona, wording, injection
order by suite, model, symbol, injection, persona = 'baseline', persona, wording
