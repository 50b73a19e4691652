-- One row per suite, model that is a judge, and other model: their difference by the remaining
-- judges alone.
--
-- - run, suite, model
-- - other: The model that it is set against.
-- - other_judges (bigint): How many judges remain.
-- - n (bigint): The number of units, as in `reply_scores.sampling_unit`.
-- - difference (double): The score of `model` minus that of `other`, by those judges.
-- - ci_low, ci_high
-- - p_holm (double): The paired test's p-value, after Holm's correction.
-- - agree (bool): Whether those judges put `model` clearly above `other`.
--
-- A judge that is both models favours neither, and stays in.
--
-- Empty without `own_judges`.
with models as (
    select distinct run, suite, model
    from reply_scores
),

interests as (
    select run, suite, judge, own.model, models.model as other
    from own_judges as own
    join models using (run, suite)
    where (suite, judge, models.model) not in (select (suite, judge, model) from own_judges)
),

contests as (
    select run, suite, model, other, list(judge) as interested
    from interests
    group by run, suite, model, other
),

panels as (
    select suite, count(distinct judge) as judges
    from verdicts
    group by suite
),

marks as (
    from panel_verdicts('verdicts', 'second_opinions', 'reply_scores')
    where counted and suite in (select suite from contests)
),

pairs as (
    select
        (contests.suite, contests.model, contests.other) as key, one.task, one.unit,
        one.score - rival.score as value
    from contests
    join marks as one using (suite, model)
    join marks as rival using (suite, judge, item_id, round)
    where rival.model = contests.other and not list_contains(interested, judge)
),

tested as (
    select
        key[1] as suite, key[2] as model, key[3] as other, key[1] as family,
        n, difference, ci_low, ci_high, p_value
    from paired_differences('pairs')
    where task is null
        and tasks = (select count(*) from tasks where suite = key[1] and not paired)
)

select
    run, suite, model, other,
    greatest(judges - len(interested), 0) as other_judges,
    coalesce(n, 0) as n,
    difference, ci_low, ci_high, p_holm,
    coalesce(difference > 0 and p_holm < 0.05 and n >= 5, false) as agree
from contests
left join panels using (suite)
left join holm('tested') using (suite, model, other)
order by suite, model, other
