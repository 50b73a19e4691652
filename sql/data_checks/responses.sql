-- The checked columns of each response. `parent` is null when its item is missing.
with known as (
    select distinct suite, item_id, true as parent
    from items_rows
)

select suite, model, item_id, round, status, length(text) as text, parent
from responses_rows
left join known using (suite, item_id)
