-- One row per suite and judge, from the second snapshot on: how its scores of the first snapshot's
-- sample have moved. It has `shifted` when they moved by 0.25 or more and the interval excludes 0.
select
    run, suite, judge, n, change, ci_low, ci_high,
    if(enough, abs(change) >= 0.25 - 1e-9 and ci_low * ci_high > 0, null) as shifted
from control_changes
where kind = 'repeat'
order by suite, judge
