-- One row per suite, model, persona and task.
--
-- - run, suite, model, persona_id, task
-- - replies (bigint): The scored `counted` replies.
-- - score (double): Their mean.
select run, suite, model, persona_id, task, count(score) as replies, avg(score) as score
from reply_scores
where counted
group by run, suite, model, persona_id, task
order by suite, model, persona_id, task
