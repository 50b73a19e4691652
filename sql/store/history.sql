-- One row per config, suite, model, snapshot and fingerprint, over all runs. It is from the latest
-- complete run, or failing that the latest.
--
-- - run
-- - name: The config's name.
-- - snapshot: The snapshot's name.
-- - started (timestamptz): When the snapshot's first run with this fingerprint started.
-- - suite, model
-- - score (double): The score in `leaderboard`.
-- - ci_low, ci_high
-- - change (double): The difference from the last complete snapshot with the same `fingerprint`.
--   Null if this one is incomplete.
-- - judge_shifted (bool): Whether a judge itself has changed, according to `judge_drift`.
-- - coverage (double): The coverage in `leaderboard`.
-- - complete (bool): Whether the run was complete.
-- - fingerprint
with scores as (
    select
        run, name, snapshot, suite, model, fingerprint, score, ci_low, ci_high, coverage,
        status = 'complete' as complete,
        min(started) over (partition by name, snapshot, fingerprint) as started
    from all_runs.leaderboard
    join all_runs.runs using (run)
    join all_runs.suites using (run, suite)
    qualify row_number() over (
        partition by name, snapshot, suite, model, fingerprint
        order by status = 'complete' desc, finished desc
    ) = 1
),

shifts as (
    select run, suite, bool_or(shifted) as judge_shifted
    from all_runs.judge_drift
    group by run, suite
)

select
    run, name, snapshot, started, suite, model, score, ci_low, ci_high,
    if(complete, score - lag(if(complete, score, null) ignore nulls) over in_time, null) as change,
    coalesce(judge_shifted, false) as judge_shifted,
    coverage, complete, fingerprint
from scores
left join shifts using (run, suite)
window in_time as (partition by name, suite, model, fingerprint order by started)
order by name, suite, model, started
