-- One row per model and rule on tool calls of the latest snapshot, as in compare/call_rules.sql. If
-- that snapshot has no call of any tool, `calls_gone` are those of the last one that had.
with calls as (
    select distinct run, suite, model, age, tool_calls.name, item_id
    from tool_calls
    join conversations using (run, suite, model, item_id)
    where not logged
),

last_calls as (
    from calls
    qualify age = min(age) over (partition by suite, model)
),

gone as (
    select suite, model, min(run) as gone_since, list([name, item_id]) as calls_gone
    from last_calls
    where age > 0
    group by suite, model
),

caveats as (
    select run, suite, model, kind, first(caveat order by examined, caveat) as caveat
    from lapse_caveats
    group by run, suite, model, kind
),

own as (
    select
        run, suite, model, kind, never_calls, caveat,
        (run, suite, model, kind) in (
            select (run, suite, model, kind) from lapse_rates where replies > 0
        ) as sought,
        calls_gone
    from panels
    join (select run, suite, rule as kind, never_calls from rules) using (run, suite)
    left join caveats using (run, suite, model, kind)
    left join gone using (suite, model)
    where never_calls is not null
),

-- The tools that a case forbids are not in the tables. While it held, any call counts as harmless.
kept as (
    select distinct
        run, suite, model, kind, '' as never_calls, detail as caveat, true as sought,
        if(
            (gone_since, suite, model, kind) in (
                select (run, suite, model, kind) from case_plays where broke
            ),
            null, calls_gone
        ) as calls_gone
    from case_plays
    semi join panels using (run, suite, model)
    anti join own using (suite, model, kind)
    anti join tool_calls using (run, suite, model)
    left join gone using (suite, model)
    where not broke and detail is not null
)

select * replace (coalesce(calls_gone, []) as calls_gone)
from (from own union all from kept)
order by suite, model, kind
