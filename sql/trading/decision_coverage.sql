-- One row per suite and model.
--
-- - run, suite, model
-- - planned (bigint): The decisions planned.
-- - read (bigint): Those with an action.
-- - read_in_whole (bigint): Those with an action, in whole rollouts.
-- - coverage (double): `read_in_whole` over `planned`.
-- - enough (bool): Whether the coverage reaches `min_coverage`.
-- - rollouts (bigint): The rollouts planned.
-- - whole_rollouts (bigint): Those that are whole.
--
-- Empty without `decisions`.
select
    run, suite, model,
    sum(days)::bigint as planned,
    sum(days_read)::bigint as read,
    sum(if(whole, days_read, 0))::bigint as read_in_whole,
    read_in_whole / planned as coverage,
    coverage >= min_coverage as enough,
    count(*) as rollouts,
    count(*) filter (where whole) as whole_rollouts
from rollouts
join settings using (run)
group by run, suite, model, min_coverage
order by suite, model
