-- One row per suite and model: its score and rank.
--
-- - run, suite, model
-- - score (double): The mean of the model's task means. Null if a task has no score.
-- - sd (double): The standard deviation of the personas' scores.
-- - ci_low, ci_high
-- - rank (bigint): The place by score within the suite, from 1. Equal scores share one.
-- - coverage (double): The share of the replies to be graded that were scored or `not_applicable`.
-- - complete (bool): False when any task's coverage is under `min_coverage`.
-- - n (bigint): The number of personas.
-- - rank_best (bigint): The best rank that the paired differences leave open.
-- - rank_worst (bigint): The worst rank that the paired differences leave open.
-- - judge_flagged, points
-- - near_ceiling (bool): Whether the score is 4.9 or more, where the interval covers far less than
--   95%.
-- - lost (bigint): The number of `counted` replies with no score.
-- - score_worst (double): The score if each lost reply got a 1.
-- - score_best (double): The score if each lost reply got a 5.
-- - no_interval (sentence): Why a score has no interval, and what would mend it. Otherwise null.
--
-- Empty without `reply_scores`.
with scores as (
    select (suite, model) as key, task, persona_id as unit, score as value
    from persona_task_scores
),

task_counts as (
    select suite, count(*) as tasks
    from tasks
    where not paired
    group by suite
),

estimates as (
    select key[1] as suite, key[2] as model, tasks, n, mean, sd, se, nullif(margin, 0) as margin
    from clustered_means('scores')
    where task is null
),

-- With one persona the unit is the conversation, and the interval holds for that persona alone.
-- Personas that share a group chat are not independent, so there both units must bear it out.
item_scores as (
    select (suite, model) as key, task, sampling_unit as unit, score as value
    from reply_scores
    where counted and sampling_unit <> persona_id
),

item_margins as (
    select key[1] as suite, key[2] as model, nullif(margin, 0) as margin, se
    from clustered_means('item_scores')
    where task is null
),

whole as (
    select
        suite, model, n, mean as score, sd,
        item_margins.model is not null as by_item,
        case
            when not by_item then estimates.margin
            when item_margins.margin is not null then greatest(estimates.margin, item_margins.margin)
        end as margin,
        if(by_item, item_margins.se, estimates.se) as se
    from estimates
    join task_counts using (suite, tasks)
    left join item_margins using (suite, model)
),

persona_bounds as (
    select
        suite, model, task,
        count(*) - count(score) as lost,
        avg(coalesce(score, 1)) as worst,
        avg(coalesce(score, 5)) as best
    from reply_scores
    where counted
    group by suite, model, task, persona_id
),

task_bounds as (
    select suite, model, sum(lost) as lost, avg(worst) as worst, avg(best) as best
    from persona_bounds
    group by suite, model, task
),

bounds as (
    select suite, model, sum(lost)::bigint as lost, avg(worst) as worst, avg(best) as best
    from task_bounds
    group by suite, model
),

covered as (
    select
        run, suite, model,
        sum(scored + not_applicable) / sum(planned) as coverage,
        bool_and(enough) as complete
    from coverage
    group by run, suite, model
),

-- A win that rests on a model's own judging, or on the replies that it lost, settles no rank.
settled as (
    select suite, model, other
    from model_differences
    where differs and difference > 0 and others_agree is not false and difference_if_lost > 1e-9
),

contests as (
    select suite, model, sum(won::int)::bigint as wins, sum((not won)::int)::bigint as losses
    from (
        select suite, model, true as won from settled
        union all
        select suite, other, false from settled
    )
    group by suite, model
)

select
    run, suite, model, score, sd,
    score - margin as ci_low,
    score + margin as ci_high,
    if(score is null, null, rank() over by_score) as rank,
    coverage, complete, n,
    if(score is null, null, 1 + coalesce(losses, 0)) as rank_best,
    if(score is null, null, count(score) over (partition by suite) - coalesce(wins, 0))
        as rank_worst,
    suite in (select suite from judge_flags) as judge_flagged,
    score * 20 as points,
    score >= 4.9 as near_ceiling,
    coalesce(lost, 0) as lost,
    if(score is null, null, worst) as score_worst,
    if(score is null, null, best) as score_best,
    case
        when score is null or margin is not null then null
        when se = 0 then said('untested.no_variation')
        when by_item then said('untested.few_items')
        else said('untested.one_persona')
    end as no_interval
from covered
left join bounds using (suite, model)
left join whole using (suite, model)
left join contests using (suite, model)
window by_score as (partition by suite order by round(score, 9) desc nulls last)
order by suite, rank nulls last, model
