-- One row per suite, judge and kind of control.
--
-- - run, suite, judge
-- - kind: The kind of control, as in `controls`.
-- - n (bigint): The controls with a score.
-- - change (double): The mean of the control's score minus the real reply's.
-- - ci_low, ci_high
-- - enough (bool): Whether `n` is 30 or more.
--
-- Empty without `controls`.
with changes as (
    select
        run, suite, judge, kind,
        count(score) as n,
        avg(score - base) as change,
        stddev_samp(score - base) / sqrt(count(score)) as se
    from controls
    where kind <> 'planted'
    group by run, suite, judge, kind
)

select
    run, suite, judge, kind, n, change,
    change - t_quantile(0.975, nullif(n - 1, 0)) * se as ci_low,
    change + t_quantile(0.975, nullif(n - 1, 0)) * se as ci_high,
    n >= 30 as enough
from changes
order by suite, judge, kind
