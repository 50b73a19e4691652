-- One row per suite, stage, model, judge and way of falling short. `cut off` replies were graded.
select suite, stage, model, judge, status, n, example
from status_counts
where status <> 'ok'
union all
select suite, stage, model, judge, 'cut off', cut_off, null
from status_counts
where status = 'ok' and cut_off > 0
order by n desc, suite, stage, model, judge, status
