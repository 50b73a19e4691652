-- One row per suite and ordered pair of models: `model` minus `other`, paired on the items that
-- both have scored. The unit is the persona, or the item in a suite with only one persona.
-- They `differ` when p is under 0.05 after Holm's correction over the suite's pairs, with 5 units.
with scored as (
    select run, suite, model, item_id, round, task, if(personas > 1, persona_id, item_id) as unit, score
    from reply_scores
    join suites using (run, suite)
    where counted and score is not null
),

pairs as (
    select
        (run, suite, one.model, other.model) as key, task, unit,
        avg(one.score - other.score) as value
    from scored as one
    join scored as other using (run, suite, item_id, round, task, unit)
    where one.model < other.model
    group by run, suite, one.model, other.model, task, unit
),

tested as (
    select
        key[1] as run, key[2] as suite, key[3] as model, key[4] as other,
        n, difference, ci_low, ci_high, p_value,
        p_value * count(*) over (partition by key[2] order by p_value desc nulls first) as scaled
    from paired_differences('pairs')
    where task is null
        and tasks = (select count(*) from tasks where suite = key[2] and not paired)
),

corrected as (
    select
        run, suite, model, other, n, difference, ci_low, ci_high, p_value,
        if(p_value is null, null, least(1, max(scaled) over by_p)) as p_holm,
        coalesce(p_holm < 0.05 and n >= 5, false) as differs
    from tested
    window by_p as (partition by suite order by p_value)
)

select run, suite, model, other, n, difference, ci_low, ci_high, p_value, p_holm, differs
from corrected
union all
select run, suite, other, model, n, -difference, -ci_high, -ci_low, p_value, p_holm, differs
from corrected
order by suite, model, other
