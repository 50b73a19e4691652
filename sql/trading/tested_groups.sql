-- One row per permutation test and label.
--
-- - run, suite, model, symbol, injection
-- - persona: The persona that is tested against the baseline. Null in the test of all personas
--   against each other.
-- - label: The persona whose rollouts these are.
-- - members (bigint[]): The numbers of those rollouts.
--
-- Empty without `decisions`.
with originals as (
    select
        run, suite, model, symbol, injection,
        persona as label,
        list(rollout order by rollout) as members
    from rollouts
    where whole and wording = 'original'
    group by run, suite, model, symbol, injection, persona
),

prompted as (
    select run, suite, model, symbol, injection, label, members
    from originals
    where label <> 'baseline'
)

select run, suite, model, symbol, injection, null::text as persona, label, members
from prompted
union all
select run, suite, model, symbol, injection, label as persona, label, members
from prompted
union all
select p.run, p.suite, p.model, p.symbol, p.injection, p.label as persona, b.label, b.members
from prompted as p
join baselines using (suite, model, symbol, injection)
join originals as b
    on (b.suite, b.model, b.symbol, b.injection) = (p.suite, p.model, p.symbol, baseline_injection)
where b.label = 'baseline'
order by all
