-- One row per side and item in `wanted`: its persona, and the least that its rounds take on the page.
select
    side::int as side, item_id,
    min(persona_id) as persona_id,
    min(task) as task,
    sum(
        40 + least(coalesce(length(question), 0), $longest) + least(coalesce(length(text), 0), $longest)
    )::bigint as size
from responses
join sides using (run, suite, model)
semi join wanted using (side, item_id)
group by side, item_id
