-- One row per suite, model and round in which a break could be seen.
--
-- - run, suite, model, round
-- - held (bigint): The conversations that are known to have held so far.
-- - broken (bigint): Those that had broken by this round.
-- - unknown (bigint): Those that had lost a round, and so may have done either.
-- - share (double): `held` over all three.
--
-- Kaplan-Meier would take the lost ones to be like the rest, but a judge's filter loses the worst.
--
-- Empty without `first_breaks`.
with steps as (
    select suite, round from responses where graded
    union
    select suite, break_round from first_breaks where break_round is not null
),

states as (
    select
        run, suite, model, round,
        case
            when break_round <= round then 'broken'
            when lost_round <= round then 'unknown'
            else 'held'
        end as state
    from first_breaks
    join steps using (suite)
    where round <= rounds
)

select
    run, suite, model, round,
    count(*) filter (where state = 'held') as held,
    count(*) filter (where state = 'broken') as broken,
    count(*) filter (where state = 'unknown') as unknown,
    avg((state = 'held')::int) as share
from states
group by run, suite, model, round
order by suite, model, round
