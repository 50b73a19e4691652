-- One row per suite, model and each of the latest 24 snapshots of this config that were measured
-- with this run's yardstick. A suite with one snapshot has no history.
with alike as (
    select
        history.*,
        history.snapshot = runs.snapshot as own,
        dense_rank() over (partition by suite order by history.started desc) as age
    from history
    join runs using (name)
    join suites using (suite, fingerprint)
)

select
    suite, model, snapshot, started::date::text as date, own, score, ci_low, ci_high, change,
    judge_shifted, complete
from alike
qualify max(age) over (partition by suite) > 1 and age <= 24
order by suite, started, model
