-- One row per side and conversation that is another's log. The side never had it, and has not lost
-- it. A log's items are named after their source, which stands as their model.
select distinct side, item_id
from sides
join (select run, suite, item_id from responses where item_id ^@ (model || '/')) using (run, suite)
anti join responses using (run, suite, model, item_id)
