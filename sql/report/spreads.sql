-- One row per suite, facet and each of its 8 commonest values: questions by environment and by
-- its category, and personas by each attribute. Ages and other whole numbers are counted in tens.
with attributes as (
    select
        suite, attribute, value,
        if(regexp_full_match(value, '\d{1,3}'), try_cast(value as int) // 10 * 10, null) as tens,
        count(tens) over facet = count(*) over facet
            and count(distinct value) over facet > 8 as banded
    from persona_attributes
    window facet as (partition by suite, attribute)
),

counts as (
    select suite, 'questions' as unit, 'environment' as facet, environment as value, questions as n
    from environments
    where questions > 0
    union all by name
    select suite, 'questions' as unit, 'kind of environment' as facet, category as value, questions as n
    from environments
    where questions > 0 and category is not null
    union all by name
    select
        suite, 'personas' as unit, attribute as facet, 1 as n,
        if(banded, tens || '–' || (tens + 9), value) as value,
        if(banded, tens, null) as position
    from attributes
),

summed as (
    select suite, unit, facet, value, sum(n)::bigint as n, min(position) as position
    from counts
    group by suite, unit, facet, value
)

select
    suite, unit, facet, left(value, 80) as value, n,
    count(*) over same as distinct_values,
    max(n) over same as most
from summed
window same as (partition by suite, unit, facet)
qualify row_number() over (same order by n desc, summed.value) <= 8
order by suite, unit desc, facet, position, n desc, value
