-- One row per permutation test. `q_value` is the Benjamini-Hochberg adjustment within a suite: over
-- its tests of separability (`persona` is null), and apart from those over its tests of shift.
-- A test that fails with the lowest p-value that its seeds allow could not have passed on any data.
with tests as (
    select *, (suite, persona is null) as family
    from label_shuffles
)

select
    run, suite, model, symbol, injection, persona, p_value, q_value,
    exact, least_p,
    p_value is null or least_p > 0.05 or (q_value > 0.05 and p_value <= least_p) as too_few_seeds
from benjamini_hochberg('tests')
order by suite, model, symbol, injection, persona nulls first
