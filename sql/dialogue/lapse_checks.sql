-- One row per reply and kind of lapse that it was examined for.
--
-- - run, suite, model, persona_id, task, item_id, round
-- - kind: The kind of lapse, or the id of a rule.
-- - lapsed (bool): Whether it is in `lapses`.
--
-- Empty without `examinations`.
select run, suite, model, persona_id, task, item_id, round, kind, found is not null as lapsed
from examinations
left join (select distinct run, suite, model, item_id, round, kind, true as found from lapses)
    using (run, suite, model, item_id, round, kind)
