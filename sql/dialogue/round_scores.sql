-- One row per suite, model and graded round.
--
-- - run, suite, model, round
-- - score (double): The mean of the task means in that round.
-- - ci_low, ci_high
-- - n (bigint): The number of personas.
-- - replies (bigint): The scored replies. It falls when conversations break off.
--
-- Empty without `reply_scores`.
with scored as (
    select run, suite, model, round, task, persona_id, sampling_unit, score
    from reply_scores
    join tasks using (run, suite, task)
    where not paired and score is not null
),

scores as (
    select (suite, model, round) as key, task, persona_id, sampling_unit, score as value
    from scored
),

estimates as (
    select
        key[1] as suite, key[2] as model, key[3] as round,
        n, mean as score, nullif(margin, 0) as margin
    from scene_means('scores')
    where task is null
),

counts as (
    select run, suite, model, round, count(*) as replies
    from scored
    group by run, suite, model, round
)

select
    run, suite, model, round, score,
    score - margin as ci_low,
    score + margin as ci_high,
    n, replies
from counts
join estimates using (suite, model, round)
order by suite, model, round
