-- One row per rule on tool calls of the candidate's. `caveat` says what could have been missed, and
-- `sought` is false where a call was so near to the rule's tool that nothing counts as examined.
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
)

select kind, never_calls, caveat, kind in (from looked) as sought
from (select run, suite, rule as kind, never_calls from rules)
join sides using (run, suite)
left join caveats using (kind)
where side = 'candidate' and never_calls is not null
order by kind
