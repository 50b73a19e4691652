-- One row per run.
--
-- - run
-- - calls, new_calls, reused_calls (bigint): The sum of this column of `usage`.
-- - cost_usd (double): The cost in US dollars. Null unless that of every paid call is known.
-- - lost_calls (bigint): The sum of this column of `usage`.
-- - known_cost_usd (double): The sum of this column of `usage`.
-- - lost_cost_usd (double): The most that `lost_calls` may have been billed. Null unless that is
--   known of all.
select
    settings.run,
    coalesce(sum(calls), 0)::bigint as calls,
    coalesce(sum(new_calls), 0)::bigint as new_calls,
    coalesce(sum(reused_calls), 0)::bigint as reused_calls,
    if(bool_or(calls > 0 and cost_usd is null), null, coalesce(sum(cost_usd), 0)) as cost_usd,
    coalesce(sum(lost_calls), 0)::bigint as lost_calls,
    coalesce(sum(known_cost_usd), 0) as known_cost_usd,
    if(bool_or(lost_calls > 0 and lost_cost_usd is null), null, coalesce(sum(lost_cost_usd), 0))
        as lost_cost_usd
from settings
left join usage using (run)
group by settings.run
