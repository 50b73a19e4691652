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
-- A wrong path to an app's calls, a log without them, or another name for the tool, looks like a
-- character that keeps the rule.
select
    run, suite, model, persona_id, kind,
    case
        when tools is null then said('untested.no_calls', {model: model})
        else said('untested.other_calls', {model: model, named: never_calls, tools: tools})
    end,
    count(*), count(*)
from lapses_rows
join (select run, suite, rule as kind, never_calls from rules) using (run, suite, kind)
anti join found_lapses using (run, suite, model, kind)
left join (
    select run, suite, model, list(distinct name order by name) as tools
    from tool_calls
    where not logged
    group by run, suite, model
) using (run, suite, model)
where status = 'ok' and never_calls is not null
group by run, suite, model, persona_id, kind, never_calls, tools
order by all
