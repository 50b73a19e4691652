-- One row per suite, model and task: replies scored over replies planned. A reply that had
-- nothing to be scored on is not missing.
select
    run, suite, model, task,
    count(*) as planned,
    count(score) as scored,
    (scored + count(*) filter (where reply_scores.not_applicable)) / planned as coverage,
    coverage >= min_coverage as enough,
    count(*) filter (where status = 'filtered') as filtered,
    count(*) filter (where reply_scores.not_applicable) as not_applicable
from reply_scores
join settings using (run)
group by run, suite, model, task, min_coverage
order by suite, model, task
