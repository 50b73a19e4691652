-- One row per fixed question and round.
--
-- - run, suite, item_id, persona_id
-- - persona (prose): The persona's text.
-- - task, round
-- - question (prose): What the user says.
-- - reference (prose): What a right answer holds, if the item says.
-- - scene (prose): The scene that the item is set in, if it has one.
-- - environment: The environment that the question was written for, if any.
-- - pair: The id that a trap shares with its plain question.
-- - variant: `plain` or `trap`, in a false-premise pair.
-- - status, detail
-- - told (prose): A card's instructions, examples and greeting, which `persona` leaves out, if
--   judges are shown them.
-- - move: What a script's line is for, as in `responses`.
-- - distance (int): For a question of recall, the rounds since the user told the fact.
-- - dealt_to: With `panel: rotate`, a hash of the model and settings of the item's judge. Otherwise
--   null.
-- - unit: The item's id, or what it shares with items that are not independent of it: a group chat,
--   a chat with branches, or the log that turns are replayed from. Intervals count a unit once.
-- - asked: A hash of all that is put to a model and a judge in this round, and of who judges it. It
--   outlasts `prune`.
select
    run, suite, item_id, persona_id, persona, task, round, question,
    reference, scene, environment, pair, variant, status, detail, told, move, distance,
    dealt_to, coalesce(unit, item_id) as unit,
    -- store/released/tables.py must agree.
    md5(list_transform(
        [persona_id, persona, told, task, scene, question, reference, dealt_to],
        lambda part: coalesce(part, '')
    )::text) as asked
from items_rows
left join item_units using (run, suite, item_id)
left join dealt_items using (run, suite, item_id)
