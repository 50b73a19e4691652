-- One row per cell that has a baseline to be set against.
--
-- - run, suite, model, symbol, injection
-- - baseline_injection: That baseline's injection: the cell's own, or else `zero_shot`.
--
-- Empty without `decisions`.
with cells as (
    select distinct run, suite, model, symbol, injection
    from rollouts
),

unprompted as (
    select distinct suite, model, symbol, injection as baseline_injection
    from rollouts
    where persona = 'baseline'
)

select run, suite, model, symbol, injection, baseline_injection
from cells
join unprompted using (suite, model, symbol)
where baseline_injection in (injection, 'zero_shot')
qualify row_number() over (
    partition by suite, model, symbol, injection order by baseline_injection <> injection
) = 1
order by suite, model, symbol, injection
