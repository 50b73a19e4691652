-- The checked columns of each judgment. `parent` is null when it grades no usable response.
with usable as (
    select distinct suite, model, item_id, round, true as parent
    from responses_rows
    where status = 'ok'
)

select
    suite, model, judge, item_id, round, criterion, status,
    coalesce(score, apart_score) as score,
    refused, parent
from judgments_rows
left join usable using (suite, model, item_id, round)
-- A criterion that does not apply rightly has no score.
where applies is not false or score is not null
