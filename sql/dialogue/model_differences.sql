-- One row per suite and ordered pair of models, paired on the items that both have a score for.
--
-- - run, suite, model
-- - other: The model that it is set against.
-- - n (bigint): The number of units, as in `reply_scores.sampling_unit`.
-- - difference (double): The score of `model` minus that of `other`.
-- - ci_low, ci_high
-- - p_value (double): The two-sided p-value of the paired test.
-- - p_holm (double): The p-value after Holm's correction over the suite's pairs.
-- - differs (bool): Whether `p_holm` is under 0.05, with an `n` of 5 or more. Where `not_tested` is
--   set, false is no finding.
-- - not_tested (sentence): Why there is no test, and what would mend it. Otherwise null.
-- - difference_if_lost (double): The difference if the replies that only `model` lost got a 1, as
--   did either model's replies to which no criterion applied.
-- - others_agree (bool): Whether the other judges alone find the same. Null unless the pair differs
--   and a judge is the higher model itself.
--
-- A model can also drop a hard item by evading it, so that no criterion applies. So
-- `difference_if_lost` gives such a reply a 1, whichever of the two gave it.
--
-- Empty without `reply_scores where model > (select min(model) from reply_scores)`.
with replies as (
    select
        run, suite, model, item_id, round, task, score, counted,
        sampling_unit as unit,
        if(counted, score, 1) as score_or_1
    from reply_scores
    where counted or not_applicable
),

units as (
    select
        (run, suite, one.model, other.model) as key, task, unit,
        avg(one.score - other.score) as value,
        avg(coalesce(one.score, 1) - other.score_or_1) as if_model_lost,
        avg(one.score_or_1 - coalesce(other.score, 1)) as if_other_lost
    from replies as one
    join replies as other using (run, suite, item_id, round, task, unit)
    where one.model < other.model and (one.counted or other.counted)
    group by run, suite, one.model, other.model, task, unit
),

task_bounds as (
    select key, avg(if_model_lost) as if_model_lost, avg(if_other_lost) as if_other_lost
    from units
    group by key, task
),

bounds as (
    select key, avg(if_model_lost) as if_model_lost, avg(if_other_lost) as if_other_lost
    from task_bounds
    group by key
),

tested as (
    select
        key[1] as run, key[2] as suite, key[3] as model, key[4] as other, key[2] as family,
        n, difference, ci_low, ci_high, p_value, if_model_lost, if_other_lost
    from paired_differences('units')
    join bounds using (key)
    where task is null
        and tasks = (select count(*) from tasks where suite = key[2] and not paired)
),

corrected as (
    from holm('tested')
),

both_ways as (
    select
        run, suite, model, other, n, difference, ci_low, ci_high, p_value, p_holm,
        if_model_lost as difference_if_lost
    from corrected
    union all
    select
        run, suite, other, model, n, -difference, -ci_high, -ci_low, p_value, p_holm, -if_other_lost
    from corrected
)

select
    run, suite, model, other, n, difference, ci_low, ci_high, p_value, p_holm,
    coalesce(p_holm < 0.05 and n >= 5, false) as differs,
    case
        when n = 1 and by_persona then said('untested.one_persona_shared')
        when n = 1 then said('untested.one_item_shared')
        when n < 5 and by_persona then said('untested.few_personas_shared', {count: n})
        when n < 5 then said('untested.few_items_shared', {count: n})
        when p_value is null then said('untested.one_persona')
    end as not_tested,
    difference_if_lost,
    -- Null unless they differ and a judge is the higher model itself.
    if(differs, (
        select agree from impartial_differences as impartial
        where impartial.suite = both_ways.suite
            and impartial.model = if(both_ways.difference > 0, both_ways.model, both_ways.other)
            and impartial.other = if(both_ways.difference > 0, both_ways.other, both_ways.model)
    ), null) as others_agree
from both_ways
join (
    select suite, bool_and(sampling_unit = persona_id) as by_persona from reply_scores group by suite
) using (suite)
order by suite, model, other
