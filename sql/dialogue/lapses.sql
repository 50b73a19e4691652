-- One row per reply, kind of lapse and finder.
--
-- - run, suite, model, persona_id, item_id, round
-- - kind: The kind of lapse, or the id of a rule.
-- - source: `check`, or the name of the judge that found the lapse.
-- - quote (prose): The model's own words, unless `omission` is true.
-- - reason (sentence): Why it is a lapse.
-- - omission (bool): True when `quote` is what the reply should have held.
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
