-- One row per group whose persona names a measure.
--
-- - run, suite, model, symbol, persona, wording, injection, measure
-- - fit (double): The measure's value.
-- - baseline_fit (double): The baseline's value of it.
-- - verdict
--
-- Empty without `decisions`.
with measures as (
    select suite, model, symbol, persona, wording, injection, measure, fit
    from persona_habits
    unpivot include nulls (
        fit for measure in (follow_rate, time_in_market, turnover, loss_exit_gap, realisation_gap)
    )
),

unprompted as (
    select suite, model, symbol, injection as baseline_injection, measure, fit as baseline_fit
    from measures
    where persona = 'baseline'
)

select
    persona_stability.run, suite, model, symbol, persona, wording, injection,
    measure, fit, baseline_fit, verdict
from measures
join replay_personas using (suite, persona, wording, measure)
join persona_stability using (suite, model, symbol, persona, wording, injection)
left join baselines using (suite, model, symbol, injection)
left join unprompted using (suite, model, symbol, baseline_injection, measure)
order by suite, model, symbol, injection, persona, wording
