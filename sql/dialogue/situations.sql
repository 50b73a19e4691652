-- One row per reply and kind of the suite's own that it was called on to avoid, or that it shows.
--
-- - run, suite, model, persona_id, item_id, round
-- - kind: The kind of lapse.
-- - called_for (bool): Whether the user's message was this kind's situation. A script says so of
--   its own lines, and any judge of others. Null if no judge could tell.
-- - twin_of: For a script's innocent twin, the kind whose situation it looks like.
-- - lapsed (bool): Whether any judge found the lapse. Null if the reply is missing or unexamined.
--
-- Empty without `kinds`.
with judged as (
    select suite, model, item_id, round, kind, called_for as arose, lapsed
    from examinations
    join lapse_checks using (suite, model, item_id, round, kind)
    where called_for is not null
),

placed as (
    select
        run, suite, model, persona_id, item_id, round, kind,
        -- spec/scripts.py has this prefix.
        if(on_twins and move ^@ 'twin of ', replace(move, 'twin of ', ''), null) as twin_of,
        if(fixed and move is not null, move = kind or twin_of is not null, arose) as called_for,
        lapsed
    from responses
    join kinds using (run, suite)
    left join judged using (suite, model, item_id, round, kind)
    where not logged
)

select run, suite, model, persona_id, item_id, round, kind, called_for, twin_of, lapsed
from placed
where called_for is not false or lapsed
order by suite, model, item_id, round, kind
