-- One row per suite, model and task, leaving out false-premise pairs.
--
-- - run, suite, model, task
-- - n (bigint): The number of personas with a score.
-- - mean (double): The mean of the personas' scores.
-- - sd (double): The standard deviation of the personas' scores.
-- - ci_low, ci_high
-- - near_ceiling (bool): Whether the mean is 4.9 or more, where the interval covers far less than
--   95%.
-- - coverage (double): The share of the replies to be graded that were scored or `not_applicable`.
-- - filtered (bigint): The replies that a content filter blocked.
-- - judge_flagged
--
-- Empty without `reply_scores`.
with scores as (
    select (suite, model) as key, task, persona_id, sampling_unit, score as value
    from reply_scores
    where counted
),

estimates as (
    select key[1] as suite, key[2] as model, task, n, mean, sd, nullif(margin, 0) as margin
    from scene_means('scores')
)

select
    run, suite, model, task,
    coalesce(n, 0) as n,
    mean, sd,
    mean - margin as ci_low,
    mean + margin as ci_high,
    -- So near the top of the scale, the interval covers far less than 95%.
    mean >= 4.9 as near_ceiling,
    coverage, filtered,
    suite in (select suite from judge_flags) as judge_flagged
from coverage
join tasks using (run, suite, task)
left join estimates using (suite, model, task)
where not paired
order by suite, model, position
