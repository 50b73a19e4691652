-- One row per suite and model: replies that decline the role.
--
-- - run, suite, model
-- - refused (bigint): The graded replies that decline the role.
-- - total (bigint): The graded replies for which that is known.
-- - rate (double): `refused` over `total`.
-- - counted_refused (bigint): As `refused`, of the `counted` replies alone.
-- - counted_total (bigint): As `total`, of the `counted` replies alone.
-- - counted_rate (double): `counted_refused` over `counted_total`. This is the rate shown beside a
--   score.
select
    run, suite, model,
    sum(reply_scores.refused::int)::bigint as refused,
    count(reply_scores.refused) as total,
    avg(reply_scores.refused::int) as rate,
    (sum(reply_scores.refused::int) filter (where counted))::bigint as counted_refused,
    count(reply_scores.refused) filter (where counted) as counted_total,
    avg(reply_scores.refused::int) filter (where counted) as counted_rate
from reply_scores
group by run, suite, model
order by suite, model
