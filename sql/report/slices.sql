-- One row per suite, attribute and value that results are split by.
select suite, attribute, value from attribute_lapse_rates
union
select suite, attribute, value from attribute_scores
order by suite, attribute, value nulls last
