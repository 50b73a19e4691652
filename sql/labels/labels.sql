-- One row per reply of this run, criterion and rater. A reply that two models gave has one.
-- A thumb or rating in a chat log is of the whole reply, so its criterion is null.
select distinct
    run, suite, task, reply_id, criterion, rater, stored_labels.score, note, file, imported
from stored_labels
join reply_scores using (reply_id)
semi join rubrics using (run, suite, task, criterion)
where replaced is null
union all by name
select run, suite, task, reply_id, 'user of ' || item_id as rater, score::int as score, note, file
from log_ratings
join responses using (run, suite, item_id, round)
where reply_id is not null
order by suite, task, reply_id, criterion, rater
