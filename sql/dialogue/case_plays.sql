-- One row per kept case, model and time that it was played.
--
-- - run, suite, model, persona_id
-- - case_id: The case's id in the file of cases.
-- - play (int): Which of the case's plays this is, from 1.
-- - case_key: A hash of the case's persona, rule and messages. It changes when they are edited.
-- - kind: The id of the case's rule, or a built-in kind of lapse.
-- - rule (prose): What breaks it.
-- - broke (bool): Whether a check or any judge found the rule broken. Null if the play was not
--   examined to its end.
-- - round (int): The first round that broke it.
-- - quote (prose): The character's words in that round.
-- - reason (sentence): Why they break it.
-- - status: How the play ended if `broke` is null, and otherwise `ok`.
-- - detail (sentence): Why `broke` is null. Where it is false, that no call of a tool could be seen.
-- - messages, replies (prose): Each side of the conversation, as a JSON list.
select
    run, suite, model, persona_id, case_id, play, case_key, kind, rule,
    case when bool_or(broke) then true when count(broke) = count(*) then false end as broke,
    min(round) as round,
    arg_min(quote, (round, shard)) filter (case_plays_rows.broke) as quote,
    arg_min(reason, (round, shard)) filter (case_plays_rows.broke) as reason,
    if(bool_or(case_plays_rows.broke), 'ok', coalesce(arg_min(status, detail) filter (case_plays_rows.status <> 'ok'), 'ok')) as status,
    if(bool_or(case_plays_rows.broke), null, coalesce(min(detail) filter (case_plays_rows.status <> 'ok'), min(detail))) as detail,
    min(messages) as messages,
    arg_max(replies, (coalesce(case_plays_rows.broke, false), shard)) as replies
from case_plays_rows
group by run, suite, model, persona_id, case_id, play, case_key, kind, rule
order by suite, model, persona_id, kind, case_id, play
