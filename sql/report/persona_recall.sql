-- One row per suite, model, persona and distance: the table `recall`, for one character.
with forgotten as (
    select distinct suite, model, item_id, round
    from lapses
    where kind = 'forgets' and source = 'check'
),

units as (
    select
        {suite: suite, model: model, persona_id: lapse_checks.persona_id, distance: distance} as key,
        (forgotten.round is null)::int as hits,
        1 as n
    from lapse_checks
    join items using (suite, item_id, round)
    left join forgotten using (suite, model, item_id, round)
    where kind = 'forgets' and distance is not null
)

select
    key.suite, key.model, key.persona_id, key.distance,
    n as asked, hits as recalled, rate, ci_low, ci_high
from clustered_rates('units')
order by all
