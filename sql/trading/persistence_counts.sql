-- One row per suite and model, over its personas in their original wordings.
--
-- - run, suite, model
-- - cases (bigint): The rows of `persona_persistence` that are counted.
-- - held, faded, never_took (bigint): The cases with this `persistence`.
-- - untold (bigint): The other cases.
--
-- Empty without `decisions`.
select
    run, suite, model,
    count(*) as cases,
    sum((nullif(persistence, 'unread') = 'held')::int)::bigint as held,
    sum((nullif(persistence, 'unread') = 'faded')::int)::bigint as faded,
    sum((nullif(persistence, 'unread') = 'never_took')::int)::bigint as never_took,
    cases - coalesce(held + faded + never_took, 0) as untold
from persona_persistence
where wording = 'original'
group by run, suite, model
order by suite, model
