-- One row per suite, model and injection: means over its symbols and personas, in their original
-- wordings.
--
-- - run, suite, model, injection
-- - cells (bigint): The pairs of a symbol and a persona that have a whole rollout.
-- - repeatable, collapsed, noisy (bigint): How many of those have this stability.
-- - action_distance, return_distance
-- - kappa (double): The mean kappa. A persona with one action in two or more whole rollouts counts
--   as 0.
-- - dominant_share
-- - drift (double): The mean `js_distance` in the last quarter.
-- - action_ratio, return_ratio
--
-- Empty without `decisions`.
with last_quarter as (
    select suite, model, symbol, persona, wording, injection, js_distance
    from persona_drift
    where quarter = 4
),

by_persona as (
    select
        s.run, suite, model, injection,
        count(*) filter (where seeds > 0) as cells,
        count(*) filter (where s.verdict = 'repeatable') as repeatable,
        count(*) filter (where s.verdict = 'collapsed') as collapsed,
        count(*) filter (where s.verdict = 'noisy') as noisy,
        avg(action_distance) as action_distance,
        avg(return_distance) as return_distance,
        -- Seeds with one action have no kappa. Left out, they would lift the mean by collapsing.
        avg(if(seeds > 1 and dominant_share = 1, 0, kappa)) as kappa,
        avg(dominant_share) as dominant_share,
        avg(js_distance) as drift
    from persona_stability as s
    left join last_quarter using (suite, model, symbol, persona, wording, injection)
    where wording = 'original' and persona <> 'baseline'
    group by s.run, suite, model, injection
),

-- A ratio of means, as a mean of ratios would leave out the symbols whose seeds are identical.
by_symbol as (
    select
        suite, model, injection,
        avg(action_between) / nullif(avg(action_within), 0) as action_ratio,
        avg(return_between) / nullif(avg(return_within), 0) as return_ratio
    from persona_separability
    where action_between is not null and action_within is not null
    group by suite, model, injection
)

select
    run, suite, model, injection, cells,
    if(cells > 0, repeatable, null) as repeatable,
    if(cells > 0, collapsed, null) as collapsed,
    if(cells > 0, noisy, null) as noisy,
    action_distance, return_distance, kappa, dominant_share, drift, action_ratio, return_ratio
from by_persona
left join by_symbol using (suite, model, injection)
order by suite, model, injection
