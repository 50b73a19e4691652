-- Krippendorff's ordinal alpha, for each key and task, and with a null task for all of a key's.
-- `ratings` names a table of (key, task, unit, value), with a row for each rating that was given.
--
-- The ordinal distance between two values is the difference of their mid-ranks among the values
-- that have another to be paired with (Krippendorff 2011, "Computing Krippendorff's
-- Alpha-Reliability"). So alpha is 1 less the ranks' variance within units over that of them all.
create macro ordinal_alpha(ratings) as table
with units as (
    select key, task, unit, list_sort(list(value)) as pattern
    from query_table(ratings)
    where value is not null
    group by key, task, unit
    having count(*) > 1
),

-- Five levels make few patterns, so all that follows is small.
patterns as (
    select key, task, pattern, count(*) as units
    from units
    group by grouping sets ((key, task, pattern), (key, pattern))
),

given as (
    select key, task, pattern, units, unnest(pattern) as value
    from patterns
),

ranked as (
    select
        key, task, pattern, units,
        sum(units) over (partition by key, task order by value)
            - sum(units) over (partition by key, task, value) / 2
            - sum(units) over (partition by key, task) / 2 as centred_rank
    from given
),

spreads as (
    select
        key, task, units,
        units * count(*) as ratings,
        units * count(*) * var_samp(centred_rank) as within,
        units * sum(centred_rank ^ 2) as total
    from ranked
    group by key, task, pattern, units
)

select
    key, task,
    sum(units)::bigint as n,
    sum(spreads.ratings)::bigint as pairable,
    -- One unit gives 0, whatever its ratings.
    if(n > 1, 1 - sum(within) / nullif(sum(total), 0) * (pairable - 1) / pairable, null) as alpha
from spreads
group by key, task;
