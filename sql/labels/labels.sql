-- One row per reply of this run, criterion and rater. A reply that two models gave has one.
select distinct
    run, suite, task, reply_id, criterion, rater, stored_labels.score, note, file, imported
from stored_labels
join reply_scores using (reply_id)
semi join rubrics using (run, suite, task, criterion)
where replaced is null
order by suite, task, reply_id, criterion, rater
