-- One row per suite, model, persona, kind of lapse and reason why it was not looked for, or only in
-- part.
--
-- - run, suite, model, persona_id
-- - kind: The kind of lapse, or the id of a rule. Null for all, where a persona gave no reply.
-- - caveat (sentence): The reason.
-- - replies (bigint): The replies that it holds for.
-- - examined (bigint): Those of them that were still examined in part.
--
-- Empty without `responses`.
select
    run, suite, model, persona_id, kind, caveat,
    count(*) as replies,
    count(*) filter (where status = 'ok') as examined
from lapses_rows
where caveat is not null
group by run, suite, model, persona_id, kind, caveat
union all
select run, suite, model, persona_id, null, said('untested.no_reply'), 0, 0
from responses
group by run, suite, model, persona_id
having not bool_or(status = 'ok' and not logged)
union all
-- A wrong path to an app's calls, or a log without them, looks like a character that makes none.
select
    run, suite, model, persona_id, kind, said('untested.no_calls', {model: model}),
    count(*), count(*)
from lapses_rows
anti join tool_calls using (run, suite, model)
where status = 'ok' and (suite, kind) in (select (suite, rule) from rules where never_calls is not null)
group by run, suite, model, persona_id, kind
order by all
