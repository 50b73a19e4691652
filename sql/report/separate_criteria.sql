-- One row per suite, model and criterion that may not apply or that stands apart. A task's mean
-- says little of these, so each is shown with its own.
with criteria as (
    select suite, task, criterion, count(apart_score) > 0 as apart
    from judgments
    group by suite, task, criterion
    having apart or count(expected) > 0
)

select
    suite, model, task, criterion,
    title, apart,
    dense_rank() over (order by task, apart, criterion) as position,
    mean, sd, ci_low, ci_high
from criteria
join criterion_scores using (suite, task, criterion)
join (from rubrics where score = 5) using (run, suite, task, criterion)
order by suite, task, apart, criterion, model
