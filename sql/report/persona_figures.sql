-- One row per model, symbol, injection, persona and wording: its stability, with fit, drift in the
-- last quarter and the test against the baseline beside it.
with last_quarter as (
    select suite, model, symbol, persona, wording, injection, js_distance, baseline_js_distance
    from persona_drift
    where quarter = 4
),

shifts as (
    select suite, model, symbol, persona, 'original' as wording, injection, finding
    from baseline_shift
)

select
    suite, model, symbol, injection, persona, wording, seeds,
    persona_stability.verdict as stability,
    measure, fit, baseline_fit, dominant_action, dominant_share, kappa, mean_return, buy_and_hold,
    js_distance, baseline_js_distance, finding
from persona_stability
left join persona_fit using (suite, model, symbol, persona, wording, injection)
left join last_quarter using (suite, model, symbol, persona, wording, injection)
left join shifts using (suite, model, symbol, persona, wording, injection)
order by suite, model, symbol, injection, persona = 'baseline', persona, wording
