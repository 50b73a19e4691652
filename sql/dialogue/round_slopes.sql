-- One row per suite and model.
--
-- - run, suite, model
-- - slope (double): The change in score per round, fitted within each conversation. Negative means
--   that later rounds scored lower.
-- - ci_low, ci_high
-- - n (bigint): The number of personas.
--
-- It cannot rank models: one that breaks at once has nowhere to fall. `endurance` can.
--
-- Empty without `reply_scores where round <> 1`.
with slopes as (
    select
        (run, suite, model) as key, task, persona_id, sampling_unit,
        regr_slope(score, round) as value
    from reply_scores
    -- A script's rounds differ in kind. probe_decay compares like with like.
    where suite not in (select suite from items where move is not null)
    group by run, suite, model, task, persona_id, sampling_unit, item_id
    having count(score) > 1
)

select
    key[1] as run, key[2] as suite, key[3] as model,
    mean as slope,
    mean - nullif(margin, 0) as ci_low,
    mean + nullif(margin, 0) as ci_high,
    n
from scene_means('slopes')
where task is null
order by suite, model
