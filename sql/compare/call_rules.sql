-- One row per rule on tool calls of the candidate's, or of a kept case in which it made none.
-- `caveat` says what could have been missed, and `sought` is false where a call was so near to the
-- rule's tool that nothing counts as examined.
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
    select kind, never_calls, caveat, kind in (from looked) as sought
    from (select run, suite, rule as kind, never_calls from rules)
    join sides using (run, suite)
    left join caveats using (kind)
    where side = 'candidate' and never_calls is not null
),

-- The tools that a case forbids are not in the tables. If the baseline kept it, any of the
-- baseline's calls counts as harmless.
kept as (
    select kind, '' as never_calls, null as caveat, true as sought
    from case_plays
    join sides using (run, suite, model)
    anti join own using (kind)
    group by kind
    having bool_or(side = 'candidate' and not broke and detail is not null)
        and not coalesce(bool_or(side = 'baseline' and broke), false)
)

from (from own union all from kept)
order by kind
