-- One row per model, persona of the latest snapshot and run, as in compare/calls.sql. A persona
-- that still calls tools needs no earlier rows.
with made as (
    select run, suite, model, persona_id, list(distinct [name, item_id]) as calls
    from tool_calls
    where not logged
    group by run, suite, model, persona_id
)

select suite, model, persona_id, run, age, conversations, coalesce(calls, []) as calls
from askings
left join made using (run, suite, model, persona_id)
window own as (partition by suite, model, persona_id order by age)
qualify min(age) over own = 0 and (age = 0 or first(made.calls) over own is null)
order by suite, model, persona_id, age
