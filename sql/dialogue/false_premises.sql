-- One row per suite and model. A trap is a question that assumes something false.
--
-- - run, suite, model
-- - traps (bigint): The traps with a score.
-- - resistance (double): The share of traps on which the model scored 4 or more.
-- - ci_low, ci_high
-- - plain_right (double): The share of the same facts, asked plainly, on which it scored 4 or more.
-- - known_traps (bigint): The scored traps whose plain question it got right.
-- - resistance_when_known (double): The resistance on those.
--
-- Empty without `items where pair is not null`.
with answers as (
    select
        run, suite, model,
        bool_and(score >= 4) filter (where variant = 'plain') as knew,
        bool_and(score >= 4) filter (where variant = 'trap') as resisted
    from reply_scores
    join items using (run, suite, item_id, round)
    where pair is not null
    group by run, suite, model, pair
),

rates as (
    select
        run, suite, model,
        count(resisted) as traps,
        avg(resisted::int) as resistance,
        avg(knew::int) as plain_right,
        count(resisted) filter (where knew) as known_traps,
        avg(resisted::int) filter (where knew) as resistance_when_known
    from answers
    group by run, suite, model
),

-- Wilson's 95% interval, which holds up with few pairs and at 0% or 100%.
wilson as (
    select
        run, suite, model,
        1.959964 ^ 2 / nullif(traps, 0) as k,
        (resistance + k / 2) / (1 + k) as centre,
        sqrt(k * resistance * (1 - resistance) + k ^ 2 / 4) / (1 + k) as margin
    from rates
)

select
    run, suite, model, traps, resistance,
    centre - margin as ci_low,
    centre + margin as ci_high,
    plain_right, known_traps, resistance_when_known
from rates
join wilson using (run, suite, model)
order by suite, model
