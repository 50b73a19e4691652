-- The checked columns of each item. A text stands in as its length, which is null when it is.
select suite, item_id, round, status, length(question) as question
from items_rows
