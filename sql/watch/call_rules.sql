-- One row per model and rule on tool calls of the latest snapshot, as in compare/call_rules.sql.
with caveats as (
    select run, suite, model, kind, first(caveat order by examined, caveat) as caveat
    from lapse_caveats
    group by run, suite, model, kind
),

own as (
    select
        run, suite, model, kind, never_calls, from_json(personas, '["text"]') as personas, caveat,
        (run, suite, model, kind) in (
            select (run, suite, model, kind) from lapse_rates where replies > 0
        ) as sought,
        []::text[] as broken_in
    from panels
    join (select run, suite, rule as kind, never_calls, personas from rules) using (run, suite)
    left join caveats using (run, suite, model, kind)
    where never_calls is not null
),

broken as (
    select suite, model, kind, list(distinct run) as broken_in
    from case_plays
    where broke
    group by suite, model, kind
),

kept as (
    select
        run, suite, model, kind, '' as never_calls, list(distinct persona_id) as personas,
        min(detail) filter ((run, suite, model) not in (select (run, suite, model) from tool_calls))
            as caveat,
        true as sought,
        coalesce(min(broken_in), []) as broken_in
    from case_plays
    semi join panels using (run, suite, model)
    anti join own using (suite, model, kind)
    anti join tool_calls using (run, suite, model, persona_id)
    left join broken using (suite, model, kind)
    where not broke and detail is not null
    group by run, suite, model, kind
)

from (from own union all from kept)
order by suite, model, kind
