-- One row per reply, kind of lapse and finder, but for those that readers marked wrong.
--
-- - run, suite, model, persona_id, item_id, round
-- - kind: The kind of lapse, or the id of a rule.
-- - source: `check`, or the name of the judge that found the lapse.
-- - quote (prose): The model's own words, unless `omission` is true.
-- - reason (sentence): Why it is a lapse.
-- - omission (bool): True when `quote` is what the reply should have held.
--
-- Empty without `found_lapses`.
select run, suite, model, persona_id, item_id, round, kind, source, quote, reason, omission
from found_lapses
anti join (from marked_lapses where mark = 'wrong') using (run, suite, lapse_id)
order by suite, model, item_id, round, kind, source
