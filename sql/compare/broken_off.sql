-- One row per persona, and (null) for the suite: the conversations in which one side lost more
-- messages to its own failures than the other, in the columns of losses.sql. The plays of hunts and
-- kept cases count too. `failures` are all the candidate's, in shared conversations or not.
with failed as (
    select
        persona_id, item_id,
        sum(if(side = 'candidate', failures, 0)) as now,
        sum(if(side = 'baseline', failures, 0)) as before
    from restarts
    join sides using (run, suite, model)
    where persona_id in (from chosen_personas) or not exists (from chosen_personas)
    group by persona_id, item_id
),

conversations as (
    select persona_id, now, before, coalesce(shared, true) as compared
    from shared_items
    full join failed using (persona_id, item_id)
)

select
    null as task, persona_id,
    count(*) filter (where compared) as planned,
    count(*) filter (where compared and now > before) as candidate,
    count(*) filter (where compared and now < before) as baseline,
    candidate as candidate_conversations,
    baseline as baseline_conversations,
    coalesce(sum(now), 0)::bigint as failures
from conversations
group by grouping sets ((), (persona_id))
order by persona_id nulls first
