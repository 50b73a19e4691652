-- One row per persona that called a tool: its calls, as [name, item_id], on the candidate's side
-- (`age` 0), or if there are none there, in the baseline's shared `conversations` (`age` 1).
with sizes as (
    select persona_id, count(*) filter (where shared) as conversations
    from shared_items
    group by persona_id
)

select
    tool_calls.persona_id, run, (side = 'baseline')::int as age, conversations,
    list(distinct [name, item_id]) as calls
from tool_calls
join sides using (run, suite, model)
join shared_items using (item_id)
join sizes on sizes.persona_id = tool_calls.persona_id
where not logged and (shared or side = 'candidate')
group by tool_calls.persona_id, run, side, conversations
qualify age = min(age) over (partition by tool_calls.persona_id)
order by 1
