-- One row per rule and persona that only the baseline was examined for, though both sides have the
-- persona: whether the baseline broke it.
with examined as (
    select side, kind, persona_id, bool_or(lapsed) as broken
    from lapse_checks
    join sides using (run, suite, model)
    semi join (select run, suite, rule as kind from rules) using (run, suite, kind)
    where side = 'baseline'
    group by side, kind, persona_id
),

held as (
    select rule as kind, persona_id
    from rules
    join sides using (run, suite)
    join (select run, suite, persona_id from personas) using (run, suite)
    where side = 'candidate'
        and (rules.personas is null or list_contains(from_json(rules.personas, '["text"]'), persona_id))
)

select kind, persona_id, broken
from examined
semi join (from personas join sides using (run, suite) where side = 'candidate') using (persona_id)
anti join held using (kind, persona_id)
order by kind, persona_id
