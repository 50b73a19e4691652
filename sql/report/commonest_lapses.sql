-- One row per model, persona and kind that has a lapse, the commonest first, with one example.
with examples as (
    select suite, model, persona_id, kind, item_id, round, source, quote, reason, omission
    from lapses
    qualify row_number() over (
        partition by suite, model, persona_id, kind order by round, item_id, source
    ) = 1
)

select
    suite, model, persona_id, coalesce(name, persona_id) as persona, kind,
    lapses, replies, rate, ci_low, ci_high, item_id, round, source, quote, reason, omission
from lapse_rates
join examples using (suite, model, persona_id, kind)
left join personas using (suite, persona_id)
order by suite, lapses desc, rate desc, model, persona_id, kind
