-- One row per suite and model whose replies were stopped while they were still calling tools.
select suite, model, count(*) as replies
from responses
where status = 'ok' and detail is not null
group by suite, model
order by all
