-- One row per reply and kind of lapse that it was examined for.
--
-- - run, suite, model, persona_id, task, item_id, round
-- - kind: The kind of lapse, or the id of a rule.
-- - lapsed (bool): Whether a check or a judge found one.
select
    run, suite, model, persona_id, task, item_id, round, kind,
    count(quote) > 0 as lapsed
from lapses_rows
where status = 'ok'
group by run, suite, model, persona_id, task, item_id, round, kind
