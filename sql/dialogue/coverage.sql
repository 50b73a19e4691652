-- One row per suite, model and task.
--
-- - run, suite, model, task
-- - planned (bigint): The replies that were to be graded.
-- - scored (bigint): Those with a score.
-- - coverage (double): `scored` and `not_applicable` together, over `planned`.
-- - enough (bool): Whether the coverage reaches `min_coverage`.
-- - filtered (bigint): The replies that a content filter blocked.
-- - not_applicable (bigint): The replies that were received and had nothing to be scored on.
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
