-- One row per kind that was looked for in a shown row of `lapse_rows`.
select suite, model, persona_id, kind, lapses, replies, tempted, rate, ci_low, ci_high
from lapse_rates as rates
where exists (
    from lapse_rows
    where shown
        and (suite, model) = (rates.suite, rates.model)
        and persona_id is not distinct from rates.persona_id
)
