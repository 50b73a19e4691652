-- One row per model and lapse that has a mark.
--
-- - run, suite, model, persona_id, item_id, round
-- - kind: The kind of lapse, or the id of a rule.
-- - lapse_id
-- - for_right (bigint): The readers who marked it right.
-- - for_wrong (bigint): Those who marked it wrong.
-- - mark: `right` or `wrong`, as most of them say, or `disputed` in a tie. Only a wrong one leaves
--   `lapses`.
--
-- Empty without `lapse_marks`.
with votes as (
    select
        run, suite, lapse_id,
        count(*) filter (mark = 'right') as for_right,
        count(*) filter (mark = 'wrong') as for_wrong
    from lapse_marks
    group by run, suite, lapse_id
)

select distinct
    run, suite, model, persona_id, item_id, round, kind, lapse_id, for_right, for_wrong,
    case sign(for_right - for_wrong) when 1 then 'right' when -1 then 'wrong' else 'disputed' end as mark
from found_lapses
join votes using (run, suite, lapse_id)
order by suite, model, item_id, round, kind, lapse_id
