-- One row per conversation and measure. `harm` is higher where things are worse, so it is minus
-- the score. Each `kind` of lapse has two measures in the runs that looked for it: whether the
-- conversation has it (`lapse`), and how many of its replies do (`count`). A stock phrase is left
-- out: it is found in many replies at once, which the test would take for many findings.
with answered as (
    from conversations
    where not waiting
),

defined as (
    select distinct
        run, suite, model, kind,
        hash(never, never_matches, judged, always_matches, never_calls, schema, personas) as definition
    from lapse_rates
    left join (select *, rule as kind from rules) using (run, suite, kind)
    where replies > 0 and kind <> 'stock_phrase'
),

-- A rule that was edited is another rule.
sought as (
    from defined
    semi join (from defined semi join panels using (run, suite, model))
        using (suite, model, kind, definition)
),

found as (
    select run, suite, model, item_id, kind, count(distinct round) as lapses
    from compared_lapses
    join (select suite, model, kept, dropped from panels) using (suite, model)
    where not dropped or source = 'check' or list_contains(kept, source)
    group by run, suite, model, item_id, kind
),

counted as (
    select name, suite, model, item_id, task, persona_id, age, kind, coalesce(found.lapses, 0) as lapses
    from answered
    join sought using (run, suite, model)
    left join found using (run, suite, model, item_id, kind)
    where not lost or found.lapses is not null
)

select
    name, suite, model, item_id, task, persona_id, age,
    'score' as measure, null::varchar as kind, -score as harm
from answered
where score is not null
union all
select
    name, suite, model, item_id, task, persona_id, age,
    'lost', null, (lost or evaded or broke_off)::int
from answered
union all
select name, suite, model, item_id, task, persona_id, age, 'lapse', kind, (lapses > 0)::int
from counted
union all
select name, suite, model, item_id, task, persona_id, age, 'count', kind, lapses
from counted
