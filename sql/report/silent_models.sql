-- One row per suite and model that never replied in it.
select suite, model
from status_counts
where stage in ('responses', 'decisions')
group by suite, model
having bool_and(status in ('error', 'unasked'))
order by suite, model
