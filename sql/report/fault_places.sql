-- One row per model, persona and kind of lapse that any model has: the model's `replies` in the
-- rounds where one has it, and how many of those were `examined` for it.
with places as (
    select distinct suite, persona_id, kind, item_id, round
    from lapses
)

select suite, model, persona_id, kind, count(*) as replies, count(lapsed) as examined
from places
join (
    select suite, model, item_id, round
    from responses
    -- A telling counts as examined only where it has a leak.
    where not logged and move is distinct from 'memory_tell'
) using (suite, item_id, round)
left join (select suite, model, kind, item_id, round, lapsed from lapse_checks)
    using (suite, model, kind, item_id, round)
group by suite, model, persona_id, kind
