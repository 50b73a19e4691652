-- One row per suite and model. Coverage is the decisions read in whole rollouts over those planned,
-- as the other rollouts enter no metric.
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
