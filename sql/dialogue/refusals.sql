-- One row per suite and model: replies that decline the role, among those where that is known.
-- The `counted_` columns keep to the replies that make the suite's score, so they leave out
-- simulated rounds and false-premise pairs.
select
    run, suite, model,
    count(*) filter (where reply_scores.refused) as refused,
    count(reply_scores.refused) as total,
    avg(reply_scores.refused::int) as rate,
    count(*) filter (where counted and reply_scores.refused) as counted_refused,
    count(reply_scores.refused) filter (where counted) as counted_total,
    avg(reply_scores.refused::int) filter (where counted) as counted_rate
from reply_scores
group by run, suite, model
order by suite, model
