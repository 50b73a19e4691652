-- One row per name that a hunted or kept conversation goes by. A case's id names one of its plays
-- with each model: the first that broke it, if one did.
with hunted as (
    select
        suite, model, persona_id, play_id, step, kind,
        list(question order by round) as messages,
        list(text order by round) as replies,
        list(tool_calls order by round) as calls,
        flatten(list([
            {round: round, kind: seen[1], quote: seen[2], reason: null::text}
            for seen in list_zip(broke, quotes)
        ] order by round)) as breaks
    from hunt_replies
    group by suite, model, persona_id, play_id, step, kind
),

kept as (
    select
        suite, model, persona_id, case_id, play, case_id || '/' || play as play_id, status, detail,
        from_json(messages, '["text"]') as messages,
        from_json(replies, '["text"]') as replies,
        if(broke, [{round: round, kind: kind, quote: quote, reason: reason}], []) as breaks
    from case_plays
),

of_cases as (
    select hunted.*, case_id
    from hunted join cases using (suite, model, persona_id, kind, messages)
    where step = 'fresh'
    union all by name
    from kept
)

select *, play_id as id from hunted
union all by name
select *, play_id as id from kept
union all by name
select *, case_id as id from of_cases
qualify row_number() over (
    partition by suite, model, case_id order by play is null, len(breaks) = 0, play, play_id
) = 1
