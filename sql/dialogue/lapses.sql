-- One row per reply, kind of lapse, and whoever found it: a check or a judge.
-- The quote of an `omission` is what the reply lacks. Any other is the model's own words.
select
    run, suite, model, persona_id, item_id, round, kind,
    coalesce(judge, 'check') as source,
    quote, reason,
    coalesce(omission, false) as omission
from lapses_rows
where status = 'ok' and quote is not null
qualify row_number() over (
    partition by run, suite, model, item_id, round, kind, judge order by shard, file_row_number
) = 1
order by suite, model, item_id, round, kind, source
