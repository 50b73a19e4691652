-- One row per fixed question and round.
select
    run, suite, item_id, persona_id, persona, task, round, question,
    reference, scene, environment, pair, variant, status, detail, told, move, distance
from items_rows
