-- One row per suite and model: its row of `voices`, with the names of the pair most often confused.
with names as (
    select suite, persona_id, coalesce(nullif(name, ''), persona_id) as name
    from personas
)

select
    voices.suite, model, replies, attribution, chance, confusion,
    a.name as confused_a,
    b.name as confused_b
from voices
left join names as a on (a.suite, a.persona_id) = (voices.suite, confused_a)
left join names as b on (b.suite, b.persona_id) = (voices.suite, confused_b)
order by voices.suite, attribution desc, model
