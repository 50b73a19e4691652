-- One row per suite and model: refusals among the replies that make its score, and how many more
-- there are elsewhere.
select
    suite, model,
    count(*) filter (where counted and reply_scores.refused) as refused,
    count(reply_scores.refused) filter (where counted) as total,
    avg(reply_scores.refused::int) filter (where counted) as rate,
    count(*) filter (where not counted and reply_scores.refused) as elsewhere
from reply_scores
group by suite, model
order by suite, model
