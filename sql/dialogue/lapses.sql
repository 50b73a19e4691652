-- One row per reply, kind of lapse, and whoever found it: a check or a judge.
select
    run, suite, model, persona_id, item_id, round, kind,
    coalesce(judge, 'check') as source,
    quote, reason
from lapses_rows
where status = 'ok' and quote is not null
qualify row_number() over (
    partition by run, suite, model, item_id, round, kind, judge order by shard, file_row_number
) = 1
order by suite, model, item_id, round, kind, source
