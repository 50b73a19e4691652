-- One row per suite and judge, from the second snapshot on: its new scores of the first snapshot's
-- sample.
--
-- - run, suite, judge
-- - n (bigint): The replies that were graded again.
-- - change (double): The mean of the new score minus the first.
-- - ci_low, ci_high
-- - shifted (bool): Whether they moved by 0.25 or more, with an interval that leaves out 0. Null
--   when `n` is under 30.
--
-- Empty without `controls`.
select
    run, suite, judge, n, change, ci_low, ci_high,
    if(enough, abs(change) >= 0.25 - 1e-9 and ci_low * ci_high > 0, null) as shifted
from control_changes
where kind = 'repeat'
order by suite, judge
