-- One row per item, round and model. A `logged` reply is from a log that is being replayed.
select
    run, suite, item_id, persona_id, task, round, model, question, text, status, detail,
    reasoning, cut_off, declined, fixed, graded, reply_id, sent, lore, move,
    coalesce(logged, false) as logged
from responses_rows
