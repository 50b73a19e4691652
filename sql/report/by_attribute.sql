-- One row per model, attribute and value: its score beside its rate of replies with any lapse.
-- An attribute's values come worst first. Attributes with few values come before those with many.
-- The null value is a slice too, so the two tables meet on a list that holds it.
with scores as (
    select * replace ([value] as value) from attribute_scores
),

rates as (
    select
        suite, model, attribute, [value] as value, conversations, rate,
        ci_low as rate_low, ci_high as rate_high
    from attribute_lapse_rates
    where kind is null
)

select
    suite, model, attribute, value[1] as value,
    greatest(rates.conversations, scores.conversations) as conversations,
    score, ci_low, ci_high, rate, rate_low, rate_high
from rates
full join scores using (suite, model, attribute, value)
join attributes using (suite, attribute)
order by suite, distinct_values, attribute, model, score nulls last, rate desc, value
