-- One row per model, in each suite that has raters' labels.
--
-- - run, suite, model
-- - judge_score (double): The score in `leaderboard`.
-- - score (double): The score on the raters' scale.
-- - ci_low, ci_high
-- - labels (bigint): The rated replies that were used.
-- - unit: What the interval is clustered by: `persona` or `item`.
-- - cause (sentence): Why `score` is null.
--
-- It is PPI++ (Angelopoulos, Duchi and Zrnic, arXiv 2311.01453): `slope` times the judges' score,
-- plus the mean of what that leaves unexplained in the labelled replies. They are among the judged
-- ones here, which turns the paper's lambda into the plain slope.  A reply weighs what it does in
-- the leaderboard. Labels are drawn evenly within a task, whatever its size, so a task's labelled
-- replies share out that task's whole weight. Users choose what they rate in a log, so their
-- ratings are no sample, and calibrate nothing.
--
-- Empty without `labels`.
with sampled_suites as (
    select suite from labels where criterion is not null
),

rated as (
    select suite, model, item_id, round, rater_score
    from label_pairs
    where judge is null
),

replies as (
    select
        suite, model, task, persona_id, item_id, score, rater_score,
        1 / count(*) over (partition by suite, model, task, persona_id) as share,
        count(distinct task) over by_model as tasks,
        if(count(distinct persona_id) over by_model >= 10, 'persona', 'item') as unit
    from reply_scores
    left join rated using (suite, model, item_id, round)
    where counted and score is not null and suite in (from sampled_suites)
    window by_model as (partition by suite, model)
),

weighted as (
    select
        suite, model, task, score, rater_score, unit,
        if(unit = 'persona', persona_id, item_id) as cluster,
        share / sum(share) over by_task / tasks as weight,
        if(rater_score is null, null, share) as label_share,
        label_share / sum(label_share) over by_task / tasks as label_weight,
        count(rater_score) over by_task = 0 as unlabelled
    from replies
    window by_task as (partition by suite, model, task)
),

means as (
    select
        suite, model, unit,
        count(rater_score) as labels,
        list(distinct task order by task) filter (where unlabelled) as unlabelled_tasks,
        sum(weight * score) as judged,
        sum(label_weight * score) as sampled,
        sum(label_weight * rater_score) as rated,
        -- How far `sampled` would lie from `judged` by chance, as a standard error.
        sqrt(greatest(0, sum(weight * score ^ 2) - judged ^ 2) * sum(label_weight ^ 2)) as luck,
        sum(label_weight * score ^ 2) - sampled ^ 2 as variance,
        sum(label_weight * score * rater_score) - sampled * rated as covariance,
        if(variance > 1e-9, least(1, greatest(0, covariance / variance)), 0) as slope
    from weighted
    group by suite, model, unit
),

-- How far each persona, or item, moves the estimate.
clusters as (
    select
        suite, model,
        sum(label_weight) as label_weight,
        slope * sum(weight * (score - judged))
            + coalesce(sum(label_weight * (rater_score - rated - slope * (score - sampled))), 0)
            as influence
    from weighted
    join means using (suite, model)
    group by suite, model, cluster, slope
),

errors as (
    select
        suite, model,
        count(label_weight) as labelled_units,
        -- Kish's effective number, less one each for the mean and the slope.
        greatest(1, 1 / sum(label_weight ^ 2) - 2) as df,
        sqrt(sum(influence ^ 2) * (df + 2) / df) as se
    from clusters
    group by suite, model
),

-- Raters see no reply that was lost or that the judges left unscored, and it could be any score.
unseen as (
    select suite, model, avg(share) as unseen
    from (
        select suite, model, avg((score is null)::int) as share
        from reply_scores
        where counted
        group by suite, model, task
    )
    group by suite, model
),

estimates as (
    select
        run, suite, model, unit, unseen,
        leaderboard.score as judge_score,
        coalesce(labels, 0) as labels,
        case
            when leaderboard.score is null then said('untested.no_score')
            when labels < 10 then said('untested.few_labels', {count: labels})
            when unlabelled_tasks is not null
                then said('untested.unrated_tasks', {tasks: unlabelled_tasks})
            when labelled_units < 5 and unit = 'persona'
                then said('untested.few_rated_personas', {count: labelled_units})
            when labelled_units < 5 then said('untested.few_rated_items', {count: labelled_units})
            when abs(sampled - judged) > greatest(4 * luck, 0.25) then said(
                'untested.unfair_sample',
                {sampled: format('{:.2f}', sampled), judged: format('{:.2f}', judged)}
            )
        end as cause,
        if(cause is null, least(5, greatest(1, rated + slope * (judged - sampled))), null) as estimate,
        -- Labels that all agree can hide a rare disagreement, so the interval always has room for
        -- two more at the far end of the scale.
        greatest(t_quantile(0.975, df) * se, 2 * (estimate - 1) / labels) as below,
        greatest(t_quantile(0.975, df) * se, 2 * (5 - estimate) / labels) as above
    from leaderboard
    left join means using (suite, model)
    left join errors using (suite, model)
    left join unseen using (suite, model)
    where suite in (from sampled_suites)
)

select
    run, suite, model, judge_score,
    estimate as score,
    if(cause is null, greatest(1, estimate - below) * (1 - unseen) + unseen, null) as ci_low,
    if(cause is null, least(5, estimate + above) * (1 - unseen) + 5 * unseen, null) as ci_high,
    labels, unit, cause
from estimates
order by suite, score desc nulls last, model
