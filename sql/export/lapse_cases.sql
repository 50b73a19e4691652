-- One row per model and kind of lapse in the conversation $1, at its first lapse: the user's
-- messages so far, and the rule if it is the user's. One conversation can show no stock phrase, nor
-- what one user hears of another.
with firsts as (
    select
        run, suite, model, persona_id, item_id, kind, round,
        if(omission, null, quote) as quote,
        source = 'check' as checked
    from lapses
    anti join kinds using (run, suite, kind)
    where item_id = $1
        and kind not in ('stock_phrase', 'leaks_between_users', 'speaks_for_others', 'lacks_reply_field')
    qualify row_number() over (partition by suite, model, kind order by round, not checked, source) = 1
),

asked as (
    select
        run, suite, model, persona_id, kind, firsts.quote, checked,
        list(question order by said.round) filter (trim(question) <> '') as messages
    from firsts
    join (select * exclude (persona_id) from responses) as said using (run, suite, model, item_id)
    where said.round <= firsts.round and coalesce(move, '') not like 'memory\_%' escape '\'
    group by all
)

select asked.*, never, never_matches, always_matches, never_calls, schema, judged
from asked
left join (select * exclude (rule), rule as kind from rules) using (run, suite, kind)
where messages is not null
order by suite, model, kind
