-- One row per suite, model and task: replies scored over replies planned.
select
    run, suite, model, task,
    count(*) as planned,
    count(score) as scored,
    scored / planned as coverage,
    coverage >= min_coverage as enough,
    count(*) filter (where status = 'filtered') as filtered
from reply_scores
join settings using (run)
group by run, suite, model, task, min_coverage
order by suite, model, task
