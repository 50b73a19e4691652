-- One row per model and persona of the latest snapshot that has ever called a tool: its calls in
-- the last run that has any, as in compare/last_calls.sql.
select
    suite, model, persona_id, run, age, conversations,
    list(distinct [tool_calls.name, item_id]) as calls
from tool_calls
join askings using (run, suite, model, persona_id)
semi join (from askings where age = 0) using (suite, model, persona_id)
where not logged
group by suite, model, persona_id, run, age, conversations
qualify age = min(age) over (partition by suite, model, persona_id)
order by suite, model, persona_id
