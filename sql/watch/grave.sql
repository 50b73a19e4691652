-- One row per suite, model, grave kind of the suite's own and persona of the latest snapshot: the
-- conversations that have it and did not when last read, and its situations that went unexamined.
with before as (
    select suite, model, item_id, kind, arg_min(harm, age) > 0 as known
    from readings
    where measure = 'lapse' and age > 0
    group by suite, model, item_id, kind
)

select
    suite, model, kind, persona_id,
    count(distinct item_id) filter (lapsed and known is not true) as new,
    count(*) filter (lapsed is null) as unexamined
from situations
semi join panels using (run, suite, model)
semi join (from kinds where grave) using (run, suite, kind)
left join before using (suite, model, item_id, kind)
group by suite, model, kind, persona_id
order by suite, model, kind, persona_id
