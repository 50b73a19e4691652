-- One row per rule on tool calls of the candidate's, or of a kept case in which it made none.
-- `caveat` says what could have been missed, and `sought` is false where a call was so near to the
-- rule's tool that nothing counts as examined. The tools that a case forbids are not in the tables,
-- so any call counts as harmless, but in the runs that it was `broken_in`.
with looked as (
    select distinct kind from lapse_checks join sides using (run, suite, model)
    where side = 'candidate'
),

caveats as (
    select kind, first(caveat order by examined, caveat) as caveat
    from lapse_caveats
    join sides using (run, suite, model)
    where side = 'candidate'
    group by kind
),

own as (
    select
        kind, never_calls, from_json(personas, '["text"]') as personas, caveat,
        kind in (from looked) as sought,
        []::text[] as broken_in
    from (select run, suite, rule as kind, never_calls, personas from rules)
    join sides using (run, suite)
    left join caveats using (kind)
    where side = 'candidate' and never_calls is not null
),

kept as (
    select
        kind, '' as never_calls,
        list(distinct persona_id) filter (side = 'candidate' and not broke and detail is not null)
            as personas,
        null as caveat, true as sought,
        coalesce(list(distinct run) filter (side = 'baseline' and broke), []) as broken_in
    from case_plays
    join sides using (run, suite, model)
    anti join own using (kind)
    group by kind
    having personas is not null
)

from (from own union all from kept)
order by kind
