-- One row per suite, model and distance: whether a fact that the user told was remembered.
--
-- - run, suite, model
-- - distance (int): The rounds from telling the fact to asking for it.
-- - asked (bigint): The questions whose reply was checked.
-- - recalled (bigint): Those whose reply held the fact.
-- - rate (double): `recalled` over `asked`.
-- - ci_low, ci_high
-- - unanswered (bigint): The questions with no usable reply, or a refusal. They are no part of the
--   rate.
--
-- Empty without `items where distance is not null`.
with checked as (
    select suite, model, item_id, round, source is null as recalled
    from examinations
    left join (from lapses where source = 'check') using (suite, model, item_id, round, kind)
    where kind = 'forgets' and examinations.checked
),

questions as (
    select run, suite, model, distance, recalled
    from responses
    join items using (run, suite, item_id, round)
    left join checked using (suite, model, item_id, round)
    where distance is not null
),

-- A conversation has at most one question at each distance, so they are independent.
units as (
    select (suite, model, distance) as key, recalled::int as hits, 1 as n
    from questions
    where recalled is not null
),

rates as (
    select key[1] as suite, key[2] as model, key[3] as distance, rate, ci_low, ci_high
    from clustered_rates('units')
),

counts as (
    select
        run, suite, model, distance,
        count(questions.recalled) as asked,
        sum(questions.recalled::int)::bigint as recalled,
        count(*) - asked as unanswered
    from questions
    group by run, suite, model, distance
)

select run, suite, model, distance, asked, recalled, rate, ci_low, ci_high, unanswered
from counts
left join rates using (suite, model, distance)
order by suite, model, distance
