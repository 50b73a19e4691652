-- One row per suite and pair of a task or a dimension with a dimension.
--
-- - run, suite
-- - kind: Whether `measure` is a `task` or a `dimension`.
-- - measure: The id of that task or dimension.
-- - dimension: The dimension that it is set against.
-- - r (double): Pearson's r across models. Null under three models, or when one side does not vary.
-- - models (bigint): The models that have both scores.
--
-- Empty without `reply_scores`.
with measures as (
    select run, suite, model, 'dimension' as kind, dimension as measure, score as value
    from dimension_scores
    union all
    select run, suite, model, 'task', task, mean
    from task_scores
)

select
    run, suite, kind, measure, dimension,
    if(
        regr_count(value, score) >= 3 and least(regr_sxx(value, score), regr_syy(value, score)) > 1e-18,
        corr(value, score),
        null
    ) as r,
    regr_count(value, score)::bigint as models
from measures
join dimension_scores using (run, suite, model)
where kind = 'task' or measure < dimension
group by run, suite, kind, measure, dimension
order by suite, kind, measure, dimension
