-- One row per suite and judge: whether a second grading agrees with the first.
--
-- - run, suite, judge
-- - n (bigint): The replies graded twice.
-- - gap (double): The mean distance between the two scores.
-- - correlation (double): Pearson's r between them. Null when one does not vary.
-- - contrast (double): The second grading's mean minus that of the out-of-character controls.
-- - verdict: `pass`, `fail`, `unclear` or `too few to tell`.
--
-- Where the replies are truly alike, a sound judge's two gradings differ only by noise, and do not
-- correlate. Nor do those of a judge that knows a bad reply and guesses at the rest, so that is
-- `unclear`. To fail, a judge must also be unable to tell the real replies from the
-- out-of-character controls, or be as far from itself as dice would be (1.6).
--
-- Empty without `controls`.
with gradings as (
    select
        run, suite, judge,
        count(score) as n,
        avg(abs(score - base)) as gap,
        if(least(regr_sxx(score, base), regr_syy(score, base)) > 1e-12, corr(score, base), null)
            as correlation,
        avg(score) as mean,
        var_samp(score) as variance
    from controls
    where kind = 'regraded'
    group by run, suite, judge
),

-- These are set against the second grading. The first chose which replies got such a control, so
-- even a random judge's scores fall from it.
bad_replies as (
    select run, suite, judge, avg(score) as mean, var_samp(score) / count(score) as mean_variance
    from controls
    where kind = 'assistant'
    group by run, suite, judge
    having count(score) >= 10
)

select
    run, suite, judge, n, gap, correlation,
    gradings.mean - bad_replies.mean as contrast,
    case
        when n < 30 then 'too few to tell'
        when gap < 0.25 or correlation >= 0.4 then 'pass'
        when gap >= 1.5 then 'fail'
        when contrast is null then 'too few to tell'
        -- A one-sided test at 1%. Where the controls score low, the real replies may be as bad.
        when contrast <= 2.4 * sqrt(variance / n + mean_variance) and bad_replies.mean > 2 then 'fail'
        -- One at 5%.
        when correlation * sqrt(n - 1) > 1.645 then 'pass'
        else 'unclear'
    end as verdict
from gradings
left join bad_replies using (run, suite, judge)
order by suite, judge
