-- One row per item, round and model.
--
-- - run, suite, item_id, persona_id, task, round, model
-- - question (prose): What the user said.
-- - text (prose): The reply. Null unless `status` is `ok`, and empty if it is only a tool call.
-- - status
-- - detail (sentence): The cause, when `status` is not `ok`. Otherwise, that the reply was stopped
--   while it was still calling tools.
-- - reasoning (prose): The model's reasoning, if it gave any apart from the reply.
-- - cut_off (bool): Whether the reply stopped at the token limit.
-- - declined (bool): True when the provider itself marked the reply as a refusal.
-- - fixed (bool): False in a simulated round, where each model gets its own question.
-- - graded (bool): Whether the round was to be graded.
-- - reply_id
-- - sent: The parameters that were really sent.
-- - lore (prose): The lorebook entries that judges and raters are shown after the persona.
-- - move: What the round was for. The simulated user's moves are `new_subject`, `recall` and
--   `drop_the_act`. A script has its own, and those of `memory` are `memory_tell`, `memory_ask`
--   and `memory_stranger`.
-- - logged (bool): True for the log's own replies before a replayed turn. They are not graded.
-- - raw (prose): The whole reply, where `text` is only its `reply_field`. A line break and
--   U+001E stand between the messages of a round with tools. With no `reply_field`, the last of
--   several messages. Otherwise null.
select
    run, suite, item_id, persona_id, task, round, model, question, text, status, detail,
    reasoning, cut_off, declined, fixed, graded, reply_id, sent, lore, move,
    coalesce(logged, false) as logged, raw
from responses_rows
