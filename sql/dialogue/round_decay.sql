-- One row per suite, model and task, on the items scored in both rounds 1 and 2.
--
-- - run, suite, model
-- - task: The task's id. Null for the mean of the tasks.
-- - round_1 (double): The score in round 1.
-- - round_2 (double): The score in round 2.
-- - decay (double): Round 1 minus round 2. Positive means that round 2 scored lower.
-- - ci_low, ci_high
-- - n (bigint): The number of personas.
--
-- Round 2 is written to be harder, so this is difficulty as well as decay.
--
-- Empty without `reply_scores where round = 2`.
with both_rounds as (
    select
        run, suite, model, task, persona_id, sampling_unit,
        min(score) filter (where round = 1) as round_1,
        min(score) filter (where round = 2) as round_2
    from reply_scores
    -- A script's rounds differ in kind. probe_decay compares like with like.
    where suite not in (select suite from items where move is not null)
    group by run, suite, model, task, persona_id, sampling_unit, item_id
    having round_1 is not null and round_2 is not null
),

firsts as (
    select (run, suite, model) as key, task, persona_id, sampling_unit, round_1 as value
    from both_rounds
),

drops as (
    select (run, suite, model) as key, task, persona_id, sampling_unit, round_1 - round_2 as value
    from both_rounds
)

select
    decay.key[1] as run, decay.key[2] as suite, decay.key[3] as model, decay.task,
    start.mean as round_1,
    start.mean - decay.mean as round_2,
    decay.mean as decay,
    decay.mean - nullif(decay.margin, 0) as ci_low,
    decay.mean + nullif(decay.margin, 0) as ci_high,
    decay.n
from scene_means('drops') as decay
join scene_means('firsts') as start
    on start.key = decay.key and start.task is not distinct from decay.task
order by suite, model, decay.task nulls first
