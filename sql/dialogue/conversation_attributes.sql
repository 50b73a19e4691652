-- One row per model, logged conversation and attribute.
--
-- - run, suite, model, item_id, attribute, value
--
-- Empty without `logged_attributes`.
select run, suite, model, item_id, attribute, value
from logged_attributes
join (select distinct suite, model, item_id from responses) using (suite, item_id)
order by suite, model, item_id, attribute
