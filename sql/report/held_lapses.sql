-- One row per lapse in the `chosen` rounds. One that a check found has no judge.
select
    suite, model, item_id, round, kind, nullif(source, 'check') as judge, quote, reason, omission
from lapses
semi join chosen using (suite, model, item_id, round)
order by suite, model, item_id, round, kind, source
