-- One row per suite and model of the latest snapshot: what could be compared, and what was not.
with items as (
    select
        suite, model, item_id,
        bool_or(waiting) as waiting,
        bool_or((lost or evaded) and age = 0) as lost,
        count(*) > 1 as shared
    from conversations
    group by suite, model, item_id
),

counts as (
    select
        suite, model,
        count(*) as items,
        count(*) filter (where waiting) as waiting,
        count(*) filter (where lost) as lost,
        count(*) filter (where not shared) as unshared
    from items
    group by suite, model
),

pasts as (
    select suite, model, count(distinct age) - 1 as earlier
    from (select distinct run, suite, model from responses)
    join snapshots using (run)
    group by suite, model
),

leaks as (
    select run, suite, model, lapses as leaks
    from lapse_rates
    where kind = 'leaks_between_users' and persona_id is null
),

failed as (
    select run, suite, model, sum(failures)::bigint as failures
    from restarts
    group by run, suite, model
),

-- A play's id is that of its case's messages, and then its number.
broken_cases as (
    select run, suite, model, persona_id
    from restarts
    join (select run, suite, model, max(play) as plays from case_plays group by run, suite, model)
        using (run, suite, model)
    where failures > 0 and starts_with(item_id, persona_id || '/kept/')
    group by run, suite, model, persona_id, plays, regexp_replace(item_id, '\d+$', '')
    having count(*) >= greatest(3, plays / 2)
),

broken_off as (
    select run, suite, model, list(distinct persona_id order by persona_id) as cases_broke_off
    from broken_cases
    group by run, suite, model
),

-- Where judges rotate, a dropped judge's items have no other.
orphans as (
    select suite, model, count(*) as unjudged
    from (
        select suite, model, item_id
        from verdicts
        join panels using (run, suite, model)
        group by suite, model, item_id
        having not bool_or(list_contains(kept, judge))
    )
    group by suite, model
)

select
    run, suite, model, judged, sound, dropped, drift, items, waiting, lost, unshared, earlier,
    unchecked, scale, failures, cases_broke_off,
    coalesce(unjudged, 0) as unjudged,
    coalesce(leaks.leaks, 0) as leaks
from panels
join counts using (suite, model)
join pasts using (suite, model)
left join leaks using (run, suite, model)
left join failed using (run, suite, model)
left join broken_off using (run, suite, model)
left join orphans using (suite, model)
join (select run, suite, scale from suites) using (run, suite)
order by suite, model
