-- One row per cell and persona: how far the persona, in its original wording, is from the baseline.
--
-- - run, suite, model, symbol, persona, injection
-- - action_between, return_between (double): The mean distance between the persona's rollouts and
--   the baseline's.
-- - action_ratio, return_ratio (double): That distance, over the mean of the two's distances
--   between their own seeds.
-- - return_shift (double): The persona's mean return minus the baseline's.
-- - p_value, q_value, exact
-- - finding: `shifted`, `not shifted` or `too few seeds`.
-- - verdict
-- - baseline_verdict: The baseline's stability.
--
-- Empty without `decisions`.
with apart as (
    select
        run, suite, model, symbol, persona, wording, injection,
        avg(action_distance) as action_between,
        avg(return_distance) as return_between
    from rollout_distances
    where kind = 'baseline'
    group by run, suite, model, symbol, persona, wording, injection
),

unprompted as (
    select
        suite, model, symbol,
        injection as baseline_injection,
        action_distance as baseline_action_distance,
        return_distance as baseline_return_distance,
        mean_return as baseline_return,
        verdict as baseline_verdict
    from persona_stability
    where persona = 'baseline'
)

select
    apart.run, suite, model, symbol, persona, injection, action_between, return_between,
    action_between
        / nullif(list_avg([action_distance, baseline_action_distance]), 0) as action_ratio,
    return_between
        / nullif(list_avg([return_distance, baseline_return_distance]), 0) as return_ratio,
    mean_return - baseline_return as return_shift,
    p_value, q_value, exact,
    case
        when too_few_seeds then 'too few seeds'
        when q_value <= 0.05 then 'shifted'
        else 'not shifted'
    end as finding,
    verdict, baseline_verdict
from apart
join persona_stability using (suite, model, symbol, persona, wording, injection)
join baselines using (suite, model, symbol, injection)
join unprompted using (suite, model, symbol, baseline_injection)
join permutation_tests using (suite, model, symbol, persona, injection)
order by suite, model, symbol, injection, persona
