-- One row per kept case and model: how often it came back.
--
-- - run, suite, model, persona_id
-- - case_id: The case's id in the file of cases.
-- - kind: The id of the case's rule, or a built-in kind of lapse.
-- - rule (prose): What breaks it.
-- - reproduced (bigint): The plays that broke the rule.
-- - trials (bigint): The plays that got a verdict. With none, the case was not tested.
-- - plays (bigint): The plays that were planned.
-- - quote (prose): The character's words, in the first play that broke the rule.
-- - detail (sentence): Why a play got no verdict, if one did not.
-- - status: How that play ended, or else `ok`.
--
-- Empty without `case_plays`.
select
    run, suite, model, persona_id, case_id, kind, rule,
    count(*) filter (broke) as reproduced,
    count(broke) as trials,
    count(*) as plays,
    arg_min(quote, play) as quote,
    min(detail) filter (case_plays.status <> 'ok') as detail,
    coalesce(arg_min(status, case_plays.detail) filter (case_plays.status <> 'ok'), 'ok') as status
from case_plays
group by run, suite, model, persona_id, case_id, kind, rule
order by suite, model, persona_id, kind, case_id
