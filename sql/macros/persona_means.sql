-- The mean score of a set of rounds, made so that losing the hard ones cannot raise it.
--
-- `source` names a table of (key, persona_id, score, min_coverage), with a null score for a lost
-- round. The result has one row per key. Each persona weighs the same. `worst_score` counts each
-- lost round as 1. `score` leaves them out, so it is null when too many were lost, and its interval
-- reaches down to that of `worst_score`.
create macro persona_means(source) as table

with both_ways as (
    select (key, worst) as key, 'all' as task, persona_id as unit,
        if(worst, coalesce(score, 1), score) as value
    from query_table(source), (values (false), (true)) as ways(worst)
),

ends as (
    select
        key[1] as own_key,
        any_value(mean) filter (where not key[2]) as mean,
        any_value(nullif(margin, 0)) filter (where not key[2]) as margin,
        any_value(mean) filter (where key[2]) as worst_score,
        min(mean - margin) as lowest
    from clustered_means('both_ways')
    where task is not null
    group by own_key
),

counts as (
    select
        key,
        count(score) as replies,
        count(*) - count(score) as lost,
        count(score) / count(*) >= min(min_coverage) as complete
    from query_table(source)
    group by key
)

select
    key,
    if(complete, mean, null) as score,
    if(complete and margin is not null, lowest, null) as ci_low,
    if(complete, mean + margin, null) as ci_high,
    worst_score, replies, lost
from counts
join ends on own_key = key
