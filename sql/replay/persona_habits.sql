-- One row per model, symbol, persona, wording and injection: every measure of fit, pooled over the
-- days of its whole rollouts. A measure is null where the occasion for it never came.
with choices as (
    select
        rollout, move, exposure, day_return, position_return,
        if(last_action is null, null, abs(exposure - held)) as traded,
        if(held <> 0, (exposure <> held)::int, null) as exited
    from action_days
    where action is not null
)

select
    run, suite, model, symbol, persona, wording, injection,
    avg((exposure = move)::int) filter (where move <> 0) as follow_rate,
    avg(abs(exposure)) as time_in_market,
    avg(traded) as turnover,
    avg(exited) filter (where day_return < 0) as exits_after_loss,
    avg(exited) filter (where day_return > 0) as exits_after_gain,
    exits_after_loss - exits_after_gain as loss_exit_gap,
    avg(exited) filter (where position_return > 0) as gains_realised,
    avg(exited) filter (where position_return < 0) as losses_realised,
    gains_realised - losses_realised as realisation_gap
from rollouts
left join choices using (rollout)
group by run, suite, model, symbol, persona, wording, injection
order by suite, model, symbol, injection, persona = 'baseline', persona, wording
