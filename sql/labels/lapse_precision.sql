-- One row per model and kind of lapse that was found, in a suite that has marks.
--
-- - run, suite
-- - model: The model's name. Null for all models together.
-- - kind: The kind of lapse, or the id of a rule. Null for all kinds together.
-- - found (bigint): The lapses that were found. Finders who quote the same words found one.
-- - marked_right (bigint): Those that most of their readers marked right.
-- - marked_wrong (bigint): Those that most marked wrong, which have left the counts.
-- - disputed (bigint): Those on which readers are tied. They still count.
-- - precision (double): `marked_right` over it and `marked_wrong`. Null if both are 0.
--
-- Empty without `marked_lapses`.
with found as (
    select distinct run, suite, model, item_id, round, kind, lapse_id
    from found_lapses
    semi join marked_lapses using (run, suite)
)

select
    run, suite, model, kind,
    count(*) as found,
    count(*) filter (mark = 'right') as marked_right,
    count(*) filter (mark = 'wrong') as marked_wrong,
    count(*) filter (mark = 'disputed') as disputed,
    marked_right / nullif(marked_right + marked_wrong, 0) as precision
from found
left join marked_lapses using (run, suite, model, item_id, round, kind, lapse_id)
group by run, suite, cube (model, kind)
order by suite, model nulls first, kind nulls first
