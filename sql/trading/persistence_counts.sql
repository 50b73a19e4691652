-- One row per model: how many of its personas held, faded or never took, over all symbols and
-- injections, in their original wordings. `untold` counts the rest.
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
