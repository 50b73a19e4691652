-- One row per replay and model: its personas' stability over all symbols and injections, in their
-- original wordings, and in how many of those settings the personas could be told apart.
with stabilities as (
    select
        suite, model,
        count(*) as cases,
        count(*) filter (where verdict = 'repeatable') as repeatable,
        count(*) filter (where verdict = 'collapsed') as collapsed,
        count(*) filter (where verdict = 'noisy') as noisy,
        count(*) filter (where verdict is null) as untold
    from persona_stability
    where wording = 'original' and persona <> 'baseline'
    group by suite, model
),

findings as (
    select
        suite, model,
        count(*) filter (where finding in ('separable', 'not separable')) as tested,
        count(*) filter (where finding = 'separable') as separable
    from persona_separability
    group by suite, model
)

select
    suite, model, cases, repeatable, collapsed, noisy, untold, tested, separable,
    read, planned, coverage, enough
from stabilities
join findings using (suite, model)
join decision_coverage using (suite, model)
order by suite, model
