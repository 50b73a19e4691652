-- One row per lapse in the `chosen` rounds, those that readers marked wrong too. One that a check
-- found has no judge.
with held as (
    from lapses
    semi join chosen using (suite, model, item_id, round)
    union all by name
    select * exclude (reply_id, lapse_id)
    from found_lapses
    semi join chosen using (suite, model, item_id, round)
    semi join (from marked_lapses where mark = 'wrong') using (suite, lapse_id)
)

select
    suite, model, item_id, round, kind, nullif(source, 'check') as judge,
    held.quote, held.reason, held.omission, lapse_id as id, mark
from held
left join found_lapses using (suite, model, item_id, round, kind, source)
left join marked_lapses using (suite, model, item_id, round, kind, lapse_id)
order by suite, model, item_id, round, kind, source
