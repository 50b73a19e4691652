-- One row per suite, judge and model that is the judge itself.
--
-- - run, suite, judge, model
-- - n (bigint): The number of units, as in `reply_scores.sampling_unit`.
-- - excess (double): How much further this judge puts the model above its rivals than the other
--   judges do.
-- - ci_low, ci_high
-- - favours (bool): Whether the excess is 0.25 or more, with an interval above 0. Null when `n` is
--   under 5.
--
-- So a judge that is lenient to all has none. A judge that is the rival is no yardstick, and is
-- left out.
--
-- Empty without `own_judges`.
with marks as (
    from panel_verdicts('verdicts', 'second_opinions', 'reply_scores')
    where counted and suite in (select suite from own_judges)
),

owners as (
    select suite, judge, list(model) as models
    from own_judges
    group by suite, judge
),

leads as (
    select
        suite, one.model, rival.model as rival, judge, item_id, round, one.task, one.unit,
        one.score - rival.score as lead,
        coalesce(list_contains(models, one.model), false) as is_model,
        coalesce(list_contains(models, rival.model), false) as is_rival
    from marks as one
    join marks as rival using (suite, judge, item_id, round)
    left join owners using (suite, judge)
    where (suite, one.model) in (select (suite, model) from own_judges) and not is_rival
),

by_others as (
    select suite, model, rival, item_id, round, avg(lead) as lead
    from leads
    where not is_model
    group by suite, model, rival, item_id, round
),

excesses as (
    select (suite, judge, model) as key, 'all' as task, unit, leads.lead - by_others.lead as value
    from leads
    join by_others using (suite, model, rival, item_id, round)
    where is_model
),

estimates as (
    select key[1] as suite, key[2] as judge, key[3] as model, n, difference, ci_low, ci_high
    from paired_differences('excesses')
    where task is null
)

select
    run, suite, judge, model,
    coalesce(n, 0) as n,
    difference as excess,
    ci_low, ci_high,
    if(n >= 5, difference >= 0.25 - 1e-9 and ci_low > 0, null) as favours
from own_judges
left join estimates using (suite, judge, model)
order by suite, judge, model
