-- One row per suite, judge and kind of control: the mean change from the real reply's score, with
-- a paired 95% t interval over the controls.
with changes as (
    select
        run, suite, judge, kind,
        count(score) as n,
        avg(score - base) as change,
        stddev_samp(score - base) / sqrt(count(score)) as se
    from controls
    group by run, suite, judge, kind
)

select
    run, suite, judge, kind, n, change,
    change - t_quantile(0.975, nullif(n - 1, 0)) * se as ci_low,
    change + t_quantile(0.975, nullif(n - 1, 0)) * se as ci_high,
    n >= 30 as enough
from changes
order by suite, judge, kind
