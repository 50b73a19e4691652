-- One row per reply, kind of lapse and finder, before any reader's mark.
--
-- - run, suite, model, persona_id, item_id, round
-- - kind: The kind of lapse, or the id of a rule.
-- - source: `check`, or the name of the judge that found the lapse.
-- - quote (prose): The model's own words, unless `omission` is true.
-- - reason (sentence): Why it is a lapse.
-- - omission (bool): True when `quote` is what the reply should have held.
-- - reply_id, lapse_id
--
-- Empty without `lapses_rows where quote is not null`.
with found as (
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
)

-- Readers' marks are kept under this id, so a change to it would lose them.
select
    found.*, reply_id,
    reply_id || '-lapse:' || left(md5(concat_ws(
        chr(31), kind, quote, never, never_matches, judged, always_matches, never_calls, schema, fault
    )), 8) as lapse_id
from found
left join responses using (run, suite, model, item_id, round)
left join (select *, rule as kind from rules) using (run, suite, kind)
left join kinds using (run, suite, kind)
order by suite, model, item_id, round, kind, source
