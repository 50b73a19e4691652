-- One row per cell: whether its personas, in their original wordings, act differently.
--
-- - run, suite, model, symbol, injection, action_ratio, return_ratio
-- - identical_seeds (bool): Whether the seeds of every persona acted alike, which leaves no ratio.
-- - p_value, q_value
-- - finding: `separable`, `not separable`, `too few seeds` or `too few personas`.
-- - personas (bigint): The personas with a whole rollout.
-- - collapsed, dominant_share, entropy, switch_rate
-- - action_between (double): The mean distance between rollouts of different personas.
-- - action_within (double): The mean distance between seeds of one persona.
-- - return_between (double): The mean distance between rollouts of different personas.
-- - return_within (double): The mean distance between seeds of one persona.
--
-- Personas that each repeat one action are far apart too, so the figures of collapse stand in the
-- same row.
--
-- Empty without `decisions`.
with within_personas as (
    select
        run, suite, model, symbol, injection,
        count(*) filter (where seeds > 0) as personas,
        count(*) filter (where verdict = 'collapsed') as collapsed,
        avg(dominant_share) as dominant_share,
        avg(entropy) as entropy,
        avg(switch_rate) as switch_rate,
        avg(action_distance) as action_within,
        avg(return_distance) as return_within
    from persona_stability
    where wording = 'original' and persona <> 'baseline'
    group by run, suite, model, symbol, injection
),

between_personas as (
    select
        suite, model, symbol, injection,
        avg(action_distance) as action_between,
        avg(return_distance) as return_between
    from rollout_distances
    where kind = 'personas'
    group by suite, model, symbol, injection
),

tests as (
    select suite, model, symbol, injection, p_value, q_value, too_few_seeds
    from permutation_tests
    where persona is null
)

select
    run, suite, model, symbol, injection,
    action_between / nullif(action_within, 0) as action_ratio,
    return_between / nullif(return_within, 0) as return_ratio,
    action_within = 0 as identical_seeds,
    p_value, q_value,
    case
        when personas < 2 then 'too few personas'
        when too_few_seeds then 'too few seeds'
        when q_value <= 0.05 then 'separable'
        else 'not separable'
    end as finding,
    personas, if(personas > 0, collapsed, null) as collapsed,
    dominant_share, entropy, switch_rate,
    action_between, action_within, return_between, return_within
from within_personas
left join between_personas using (suite, model, symbol, injection)
left join tests using (suite, model, symbol, injection)
order by suite, model, symbol, injection
