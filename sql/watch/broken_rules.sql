-- One row per model and rule of the config that the latest snapshot breaks. In falls.sql, the time
-- before a fault was fixed hides its return. So the snapshots since the last `clean` stretch are also
-- set against that stretch alone: `relapsed` if chance would rarely put every breach after it.
with counted as (
    select name, suite, model, kind, age, sum(harm)::bigint as broken, count(*) as items
    from readings
    semi join (select suite, rule as kind from rules) using (suite, kind)
    where measure = 'lapse'
    group by name, suite, model, kind, age
),

since as (
    select *, min(age) filter (broken = 0) over (partition by name, suite, model, kind) as last_clean
    from counted
),

stretches as (
    select
        *,
        min(age) filter (broken > 0 and age > last_clean) over (partition by name, suite, model, kind)
            as last_broken
    from since
),

summed as (
    select
        name, suite, model, kind,
        max(broken) filter (age = 0) as conversations,
        max(items) filter (age = 0) as planned,
        count(*) filter (age >= last_clean and age < last_broken) as clean,
        pow(
            sum(items) filter (age < last_clean) / sum(items) filter (age < last_broken),
            sum(broken) filter (age < last_clean)
        ) as chance
    from stretches
    group by name, suite, model, kind
)

select
    name, suite, model, kind, conversations, planned, clean,
    coalesce(conversations >= 3 and chance < 0.001, false) as relapsed
from summed
where conversations > 0
order by name, suite, model, kind
