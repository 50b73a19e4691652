-- One row per suite, model and kind that was looked for, over all personas.
select suite, model, kind, lapses, replies, tempted, ci_low, ci_high
from lapse_rates
where persona_id is null
order by suite, model, kind
