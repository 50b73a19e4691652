-- One row per lapse and reader who marked it.
--
-- - run, suite, reply_id, lapse_id
-- - rater: The reader's name.
-- - mark: `right` if the reader found it a lapse, or `wrong`.
-- - note (prose): The reader's note.
-- - file: The file that it came from.
-- - imported (timestamptz): When it was imported.
--
-- Empty without `found_lapses`.
select distinct
    run, suite, found_lapses.reply_id, lapse_id, rater,
    if(score = 1, 'right', 'wrong') as mark,
    note, file, imported
from found_lapses
join stored_labels on lapse_id = stored_labels.reply_id || '-' || criterion
where replaced is null
order by suite, lapse_id, rater
