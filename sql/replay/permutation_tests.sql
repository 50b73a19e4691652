-- One row per permutation test. `q_value` is the Benjamini-Hochberg adjustment within a suite: over
-- its tests of separability (`persona` is null), and apart from those over its tests of shift.
-- A test that fails with the lowest p-value that its seeds allow could not have passed on any data.
with scaled as (
    select
        *,
        p_value * count(p_value) over family / count(p_value) over (family order by p_value) as bound
    from label_shuffles
    window family as (partition by suite, persona is null)
)

select
    run, suite, model, symbol, injection, persona, p_value,
    min(bound) over (
        partition by suite, persona is null order by p_value desc nulls first
    ) as q_value,
    exact, least_p,
    p_value is null or least_p > 0.05 or (q_value > 0.05 and p_value <= least_p) as too_few_seeds
from scaled
order by suite, model, symbol, injection, persona nulls first
