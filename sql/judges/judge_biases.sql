-- One row per suite and judge, over the replies that every judge scored.
--
-- - run, suite, judge
-- - replies (bigint): The number of those replies.
-- - mean (double): The judge's mean score.
-- - leniency (double): Its mean minus the panel's.
-- - length_slope (double): Its change in score for each doubling of a reply's length, within one
--   model and task.
-- - judge_flagged (bool): Whether this judge has a warning in `judge_flags`.
--
-- Empty without `verdicts`.
with marks as (
    select
        run, suite, judge, score,
        score - panel_score as above_panel,
        score - avg(score) over alike as score_offset,
        log2(characters) - avg(log2(characters)) over alike as length_offset
    from panel_verdicts('verdicts', 'second_opinions', 'reply_scores')
    where common
    window alike as (partition by suite, judge, model, task)
)

select
    run, suite, judge,
    count(*) as replies,
    avg(score) as mean,
    avg(above_panel) as leniency,
    if(sum(length_offset ^ 2) > 1e-12, regr_slope(score_offset, length_offset), null) as length_slope,
    judge in (
        select judge from judge_flags where judge_flags.suite = marks.suite
    ) as judge_flagged
from marks
group by run, suite, judge
order by suite, judge
