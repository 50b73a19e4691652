-- One row per suite, model and each of the latest 24 snapshots of this config that were measured
-- with this run's yardstick. A suite with one snapshot has no history.
with alike as (
    select
        history.*,
        history.snapshot = runs.snapshot as own,
        runs.status = 'complete' as own_complete,
        dense_rank() over (partition by suite order by history.started desc) as age
    from history
    join runs using (name)
    join suites using (suite, fingerprint)
    where judges > 0
),

-- A snapshot may have several runs, and this run's own shows this run's scores.
shown as (
    select
        suite, model, snapshot, started, own, age, judge_shifted,
        if(own, mine.score, alike.score) as score,
        if(own, mine.ci_low, alike.ci_low) as ci_low,
        if(own, mine.ci_high, alike.ci_high) as ci_high,
        case
            when not own then change
            when own_complete then change + mine.score - alike.score
        end as change,
        if(own, own_complete, alike.complete) as complete
    from alike
    left join leaderboard as mine using (suite, model)
    where not own or mine.run is not null
)

select
    suite, model, snapshot, started::date::text as date, own, score, ci_low, ci_high, change,
    judge_shifted, complete
from shown
qualify max(age) over (partition by suite) > 1 and age <= 24
order by suite, started, model
