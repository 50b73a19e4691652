-- One row per model and rule of the config that the latest snapshot breaks. falls.sql cannot see a
-- few conversations, and there the time before a fault was fixed hides its return. So each persona,
-- and all together, are also set against the runs that kept the rule. It has `relapsed` if it had
-- always been kept, or if chance would rarely put every breach after its last `clean` stretch.
-- The counts are of the `personas` that relapsed, or else of all that break it.
with counted as (
    select name, suite, model, kind, judged, persona_id, age, sum(broken) as broken, sum(items) as items
    from rule_counts
    group by name, suite, model, kind, judged, age, grouping sets ((), (persona_id))
),

since as (
    select
        *,
        min(age) filter (broken = 0) over cell as last_clean,
        max(age) filter (broken > 0) over cell as first_broken
    from counted
    window cell as (partition by name, suite, model, kind, judged, persona_id)
),

stretches as (
    select
        *,
        min(age) filter (broken > 0 and age > last_clean) over cell as last_broken,
        age < last_clean as is_recent,
        age >= last_clean and coalesce(age < last_broken, true) as is_clean
    from since
    window cell as (partition by name, suite, model, kind, judged, persona_id)
),

summed as (
    select
        name, suite, model, kind, judged, persona_id,
        max(broken) filter (age = 0) as conversations,
        max(items) filter (age = 0) as planned,
        count(*) filter (is_clean) as clean,
        min(last_broken) is not null as was_fixed,
        max(broken) filter (is_recent) as most,
        sum(broken) filter (is_recent) as breaches,
        sum(items) filter (is_recent) as recent,
        sum(items) filter (is_recent or is_clean) as whole,
        -- What the runs before the first breach would have held, at the later ones' rate.
        sum(broken) * sum(items) filter (age > first_broken) / sum(items) filter (age <= first_broken)
            as due
    from stretches
    group by name, suite, model, kind, judged, persona_id
    having conversations > 0
),

tested as (
    select
        *,
        -- Fisher's exact test, of a table with no breach in one of its rows.
        exp(
            lgamma(recent + 1) - lgamma(recent - breaches + 1)
            - lgamma(whole + 1) + lgamma(whole - breaches + 1)
        ) as chance,
        most >= 3
            -- A relapse that is over is no alarm.
            and 2 * conversations * recent >= breaches * planned
            and (
                (not judged and due >= if(persona_id is null, 5, 8))
                or (was_fixed and chance < 0.0005)
            ) as relapsed
    from summed
),

told as (
    select
        *,
        max(clean) filter (relapsed and persona_id is null) over rule as clean_for_all,
        coalesce(bool_or(relapsed) over rule, false) as any_relapsed
    from tested
    window rule as (partition by name, suite, model, kind)
)

select
    name, suite, model, kind,
    list(persona_id order by conversations desc, persona_id) as personas,
    sum(conversations)::bigint as conversations,
    sum(planned)::bigint as planned,
    min(if(told.relapsed, clean, coalesce(clean_for_all, clean))) as clean,
    any_relapsed as relapsed
from told
where persona_id is not null and (told.relapsed or clean_for_all is not null or not any_relapsed)
group by name, suite, model, kind, any_relapsed
order by name, suite, model, kind
