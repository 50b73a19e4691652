-- One row per suite and model: decisions read over decisions planned.
select
    run, suite, model,
    sum(days)::bigint as planned,
    sum(days_read)::bigint as read,
    sum(days_read) / sum(days) as coverage,
    coverage >= min_coverage as enough,
    count(*) as rollouts,
    count(*) filter (where whole) as whole_rollouts
from rollouts
join settings using (run)
group by run, suite, model, min_coverage
order by suite, model
