-- One row per model, symbol, persona, wording and injection: every measure of fit, pooled over the
-- days of its whole rollouts. A measure is null where the occasion for it never came.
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
