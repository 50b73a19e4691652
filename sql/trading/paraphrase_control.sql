-- One row per cell that was run with paraphrases.
--
-- - run, suite, model, symbol, injection
-- - action_between_personas (double): The mean distance between rollouts of different personas.
-- - action_between_wordings (double): The mean distance between wordings of one persona.
-- - action_between_seeds (double): The mean distance between seeds of one persona.
-- - return_between_personas (double): The mean distance between rollouts of different personas.
-- - return_between_wordings (double): The mean distance between wordings of one persona.
-- - return_between_seeds (double): The mean distance between seeds of one persona.
-- - personas (bigint): The personas with a whole rollout.
-- - collapsed
--
-- Empty without `decisions`.
with reworded as (
    select
        suite, model, symbol, injection,
        avg(action_distance) as action_between_wordings,
        avg(return_distance) as return_between_wordings
    from rollout_distances
    where kind = 'wordings'
    group by suite, model, symbol, injection
)

select
    run, suite, model, symbol, injection,
    action_between as action_between_personas,
    action_between_wordings,
    action_within as action_between_seeds,
    return_between as return_between_personas,
    return_between_wordings,
    return_within as return_between_seeds,
    personas, collapsed
from persona_separability
join reworded using (suite, model, symbol, injection)
order by suite, model, symbol, injection
