-- One row per suite, model and persona: the mean of the tasks that it was asked.
-- Null when one of them has no score.
select
    run, suite, model, persona_id,
    if(count(score) = count(*), avg(score), null) as score,
    count(score) as tasks,
    sum(replies)::bigint as replies
from persona_task_scores
group by run, suite, model, persona_id
order by suite, model, persona_id
