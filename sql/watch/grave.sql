-- One row per suite, model, grave kind of the suite's own and persona of the latest snapshot: the
-- conversations that have it in a round that did not when last read, the replies that had it then
-- too, and its situations that went unexamined.
with last_read as (
    select suite, model, item_id, kind, min(age) as age
    from readings
    where measure = 'lapse' and age > 0
    group by suite, model, item_id, kind
),

before as (
    select suite, model, item_id, round, kind, true as known
    from last_read
    join conversations using (suite, model, item_id, age)
    join situations using (run, suite, model, item_id, kind)
    where lapsed
)

select
    suite, model, kind, persona_id,
    count(distinct item_id) filter (lapsed and known is null) as new,
    count(*) filter (lapsed and known) as old,
    count(*) filter (lapsed is null) as unexamined
from situations
semi join panels using (run, suite, model)
semi join (from kinds where grave) using (run, suite, kind)
left join before using (suite, model, item_id, round, kind)
group by suite, model, kind, persona_id
order by suite, model, kind, persona_id
