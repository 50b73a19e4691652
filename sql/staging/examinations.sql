-- One row per reply and kind of lapse that it was examined for, and by what.
--
-- - run, suite, model, persona_id, task, item_id, round
-- - kind: The kind of lapse, or the id of a rule.
-- - checked (bool): Whether a check looked, and not only judges.
-- - called_for (bool): For a kind of the suite's own, whether any judge found the user's message to
--   be its situation.
--
-- A judge that is `blind` in `kind_checks` examined only the replies where it found the lapse.
-- A rule on calls that found nothing, and passed over a call of nearly its name, examined none.
with misnamed as (
    select run, suite, model, kind
    from lapses_rows
    where (suite, kind) in (select (suite, rule) from rules where never_calls is not null)
    group by run, suite, model, kind
    having bool_or(status = 'unasked') and count(quote) = 0
)

select
    run, suite, model, persona_id, task, item_id, round, kind,
    bool_or(judge is null) as checked,
    bool_or(called_for) as called_for
from lapses_rows
anti join misnamed using (run, suite, model, kind)
left join kind_checks using (run, suite, judge, kind)
where status = 'ok' and (blind is not true or quote is not null)
group by run, suite, model, persona_id, task, item_id, round, kind
