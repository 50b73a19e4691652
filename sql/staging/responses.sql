-- One row per item, round and model.
select
    run, suite, item_id, persona_id, task, round, model, question, text, status, detail,
    reasoning, cut_off, declined, fixed, graded, reply_id, sent, lore, move
from responses_rows
order by shard, file_row_number
