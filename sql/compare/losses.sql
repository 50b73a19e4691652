-- One row per task, per persona, and (both null) for the suite: what could not be paired, and why.
select
    task, persona_id,
    count(*) as planned,
    count(distinct pair) as conversations,
    count(*) filter (where candidate_lost and not baseline_lost) as candidate,
    count(*) filter (where baseline_lost and not candidate_lost) as baseline,
    count(*) filter (where baseline_lost and candidate_lost) as both,
    count(distinct pair) filter (where candidate_lost and not baseline_lost) as candidate_conversations,
    count(distinct pair) filter (where baseline_lost and not candidate_lost) as baseline_conversations,
    count(*) filter (
        where graded and not (baseline_lost or candidate_lost) and baseline + candidate is null
    ) as not_applicable,
    count(*) filter (where skipped_more > 0 and not (baseline_lost or candidate_lost)) as skipped_more,
    count(*) filter (where skipped_more < 0 and not (baseline_lost or candidate_lost)) as skipped_less,
    count(*) filter (where reworded) as reworded
from pairs
group by grouping sets ((), (task), (persona_id))
order by persona_id nulls first, task nulls first
