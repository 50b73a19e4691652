-- One row per usable response, judge and criterion.
--
-- - run, suite, item_id, persona_id, task, round, model, judge, criterion
-- - score (int): The judge's score. Null if the criterion does not apply or is scored apart, or the
--   judge failed.
-- - reason (sentence): The judge's reason.
-- - refused (bool): Whether the judge found that the reply declines the role.
-- - status, detail
-- - applies (bool): Whether the criterion applies to this reply.
-- - expected (prose): For a criterion that may not apply, what the judge expected of the reply.
-- - apart_score (int): The score of a criterion that is `apart`, which no reply's score takes in.
-- - weight (int): How many times the criterion counts in the reply's score.
--
-- Empty without `judgments_rows`.
select
    run, suite, item_id, persona_id, task, round, model, judge, criterion,
    score, reason, refused, status, detail, applies, expected, apart_score,
    coalesce(weight, 1) as weight
from judgments_rows
