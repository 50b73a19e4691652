-- One row per model, symbol and injection that was run with paraphrases: whether another persona
-- moves behaviour further than another wording of the same one does.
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
