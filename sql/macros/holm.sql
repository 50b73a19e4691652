-- Holm's correction. `tests` names a table with a `family` and a `p_value`, and the result is its
-- rows with `p_holm`. A test that could not be made still counts towards the size of its family.
create macro holm(tests) as table

with steps as (
    select
        *,
        p_value * count(*) over (partition by family order by p_value desc nulls first) as scaled
    from query_table(tests)
)

select
    * exclude (scaled),
    case when p_value is not null then least(1, max(scaled) over by_p) end as p_holm
from steps
window by_p as (partition by family order by p_value)
