-- One row per suite, model and persona. `score` is the mean of the tasks that it was asked, and
-- null when one of them has no score. The simulated rounds stand beside it, as in `endurance`.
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
