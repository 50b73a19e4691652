-- One row per reply, criterion and rater.
--
-- - run, suite, task, reply_id
-- - criterion: The criterion's id. Null for a rating in a log, which is of the whole reply.
-- - rater: The rater's name, or `user of` and the item's id for a rating in a log.
-- - score (int): The rater's score.
-- - note (prose): The rater's note, or the rating as the log has it.
-- - file: The file that it came from.
-- - imported (timestamptz): When it was imported. Null for a rating in a log.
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
