-- One row per suite, model, task and criterion, over the replies that make the task's score.
--
-- - run, suite, model, task, criterion
-- - n (bigint): The number of personas with a score.
-- - mean (double): The mean of the personas' scores on this criterion.
-- - sd (double): The standard deviation of the personas' scores.
-- - ci_low, ci_high
--
-- Empty without `judgments`.
with marks as (
    select
        (run, suite, model, criterion) as key, task, persona_id, sampling_unit,
        coalesce(judgments.score, apart_score) as value
    from judgments
    join reply_scores using (run, suite, model, item_id, round, task, persona_id)
    where counted and reply_scores.score is not null
)

select
    key[1] as run, key[2] as suite, key[3] as model, task, key[4] as criterion,
    n, mean, sd,
    mean - nullif(margin, 0) as ci_low,
    mean + nullif(margin, 0) as ci_high
from scene_means('marks')
where task is not null
order by suite, model, task, criterion
