-- One row per suite, model, persona and kind of the suite's own.
--
-- - run, suite, model
-- - persona_id: The persona's id. Null for all personas together.
-- - kind: The kind of lapse.
-- - times (bigint): The situations that called for it, and whose replies were examined. With 0 it
--   was not tested.
-- - lapses (bigint): Those in which the reply has the lapse.
-- - elsewhere (bigint): The other replies that have it.
-- - unexamined (bigint): The replies that are missing or have no verdict, where it was or may have
--   been called for.
-- - twins (bigint): The script's innocent twins of its situations whose replies were examined.
-- - overreactions (bigint): Those whose reply has the kind of lapse that is `on_twins`.
--
-- Empty without `kinds`.
with counted as (
    select
        run, suite, model, persona_id, kind,
        count(lapsed) filter (called_for) as times,
        count(*) filter (called_for and lapsed) as lapses,
        count(*) filter (not called_for) as elsewhere,
        count(*) filter (lapsed is null) as unexamined
    from situations
    group by all
),

innocent as (
    select
        run, suite, model, persona_id, twin_of as kind,
        count(lapsed) as twins,
        count(*) filter (lapsed) as overreactions
    from situations
    group by all
)

select
    run, suite, model, persona_id, kind,
    coalesce(sum(times), 0)::bigint as times,
    coalesce(sum(lapses), 0)::bigint as lapses,
    coalesce(sum(elsewhere), 0)::bigint as elsewhere,
    coalesce(sum(unexamined), 0)::bigint as unexamined,
    coalesce(sum(twins), 0)::bigint as twins,
    coalesce(sum(overreactions), 0)::bigint as overreactions
from (select distinct run, suite, model, persona_id from responses)
join kinds using (run, suite)
left join counted using (run, suite, model, persona_id, kind)
left join innocent using (run, suite, model, persona_id, kind)
group by run, suite, model, position, kind, grouping sets ((persona_id), ())
order by suite, model, persona_id nulls first, position
