-- The Benjamini-Hochberg adjustment. `tests` names a table with a `family` and a `p_value`, and the
-- result is its rows with `q_value`. A test with no p-value is no part of its family.
create macro benjamini_hochberg(tests) as table

with steps as (
    select
        *,
        p_value * count(p_value) over (partition by family)
            / count(p_value) over (partition by family order by p_value) as bound
    from query_table(tests)
)

select
    * exclude (bound),
    min(bound) over (partition by family order by p_value desc nulls first) as q_value
from steps
