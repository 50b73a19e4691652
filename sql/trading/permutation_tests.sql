-- One row per permutation test.
--
-- - run, suite, model, symbol, injection
-- - persona: The persona that is tested against the baseline. Null in the test of all personas
--   against each other.
-- - p_value, q_value, exact, least_p
-- - too_few_seeds (bool): Whether the test could not have passed on any data.
--
-- A test that fails with the lowest p-value that its seeds allow could not have passed on any data.
--
-- Empty without `decisions`.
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
