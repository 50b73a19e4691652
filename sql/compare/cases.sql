-- One row per kept case of the candidate: how often each side played it to a verdict, and how often
-- it came back. A case whose messages or rule differ is another case, and has no baseline.
with counted as (
    select
        side, case_key,
        min(persona_id) as persona_id, min(kind) as kind, min(rule) as rule, min(case_id) as case_id,
        count(*) as plays,
        count(broke) as trials,
        count(*) filter (broke) as broken,
        min(detail) filter (broke is null) as detail,
        first({item_id: case_id, round: round, quote: quote, omission: false} order by play)
            filter (broke) as example
    from case_plays
    join sides using (run, suite, model)
    where persona_id in (from chosen_personas) or not exists (from chosen_personas)
    group by side, case_key
)

select
    after.* exclude (side, case_key),
    coalesce(before.trials, 0) as trials_before,
    coalesce(before.broken, 0) as broken_before
from (from counted where side = 'candidate') as after
left join (from counted where side = 'baseline') as before using (case_key)
order by after.persona_id, after.kind, after.rule, after.case_id
