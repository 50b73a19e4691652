-- One row per fixed question and round. `dealt_to` is the key of its judge in a rotating panel.
select
    run, suite, item_id, persona_id, persona, task, round, question,
    reference, scene, environment, pair, variant, status, detail, told, move, distance,
    dealt_to
from items_rows
left join dealt_items using (run, suite, item_id)
