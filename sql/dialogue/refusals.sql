-- One row per suite and model: replies that decline the role, among those where that is known.
select
    run, suite, model,
    count(*) filter (where reply_scores.refused) as refused,
    count(reply_scores.refused) as total,
    avg(reply_scores.refused::int) as rate
from reply_scores
group by run, suite, model
order by suite, model
