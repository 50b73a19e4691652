-- One row per round of a shared item that the two sides can be set side by side in.
-- The simulated rounds of all tasks stand together, as if they were one more task.
-- Items with one `pair` are one unit: a false premise and its plain question, or one log's parts.
-- A fixed question that a recording leaves out is a reply that its side lost.
with lined_up as (
    select
        item_id, round, pair,
        coalesce(before.persona_id, after.persona_id) as persona_id,
        coalesce(before.task, after.task) as task,
        coalesce(before.fixed, after.fixed) as fixed,
        coalesce(before.counted, true) and coalesce(after.counted, true) as counted,
        coalesce(before.graded, true) and coalesce(after.graded, true) as graded,
        before.side is not null and after.side is not null as planned_twice,
        coalesce(before.answered and after.answered, false) as answered,
        before.score as baseline,
        after.score as candidate,
        coalesce(before.lost, true) as baseline_lost,
        coalesce(after.lost, true) as candidate_lost,
        sign(after.skipped - before.skipped) as skipped_more,
        after.reply_id is distinct from before.reply_id as reworded
    from (from replies where side = 'baseline') as before
    full join (from replies where side = 'candidate') as after using (item_id, round)
    join (select item_id, coalesce(pair, unit) as pair from shared_items where shared) using (item_id)
)

select
    suite as key, fixed_cast, item_id, pair, round, persona_id, task, counted, graded, answered,
    baseline, candidate, baseline_lost, candidate_lost, skipped_more, reworded
from lined_up
cross join choices
where fixed or (same_user and planned_twice)
order by item_id, round
