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
    count(*) filter (where persistence = 'held') as held,
    count(*) filter (where persistence = 'faded') as faded,
    count(*) filter (where persistence = 'never_took') as never_took,
    cases - held - faded - never_took as untold
from persona_persistence
where wording = 'original'
group by run, suite, model
order by suite, model
