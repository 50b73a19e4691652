-- One row per persona of the candidate's and side: its calls to tools, as [name, item_id]. The
-- candidate's `age` is 0. The baseline's is 1, and has only the shared `conversations`.
with held as (
    select side, run, suite, model, persona_id, item_id
    from sides, shared_items
    where if(side = 'candidate', in_candidate, shared)
)

select
    held.persona_id, run, (side = 'baseline')::int as age,
    count(distinct item_id) as conversations,
    coalesce(list(distinct [name, item_id]) filter (name is not null), []) as calls
from held
left join (from tool_calls where not logged) using (run, suite, model, item_id)
group by held.persona_id, run, side
order by 1, age
