-- One row per suite, model and persona.
--
-- - run, suite, model, persona_id
-- - score (double): The mean of the tasks that it was asked. Null if one of them has no score.
-- - tasks (bigint): The tasks with a score.
-- - replies (bigint): The scored `counted` replies.
-- - simulated_score (double): The mean of its simulated rounds. Null if the share scored is under
--   `min_coverage`.
-- - simulated_replies (bigint): The simulated rounds with a score.
-- - simulated_lost (bigint): The simulated rounds that were to be graded and have no score.
-- - simulated_worst_score (double): The mean of its simulated rounds if each lost one got a 1.
--
-- Empty without `reply_scores`.
with fixed_rounds as (
    select
        run, suite, model, persona_id,
        if(count(score) = count(*), avg(score), null) as score,
        count(score) as tasks,
        sum(replies)::bigint as replies
    from persona_task_scores
    group by run, suite, model, persona_id
),

simulated_rounds as (
    select
        run, suite, model, persona_id,
        if(count(score) / count(*) >= min(min_coverage), avg(score), null) as simulated_score,
        count(score) as scored,
        count(*) - count(score) as lost,
        avg(coalesce(score, 1)) as simulated_worst_score
    from reply_scores
    join tasks using (run, suite, task)
    join settings using (run)
    where not counted and not paired
    group by run, suite, model, persona_id
)

select
    run, suite, model, persona_id, score, tasks, replies, simulated_score,
    coalesce(scored, 0) as simulated_replies,
    coalesce(lost, 0) as simulated_lost,
    simulated_worst_score
from fixed_rounds
left join simulated_rounds using (run, suite, model, persona_id)
order by suite, model, persona_id
