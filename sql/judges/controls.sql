-- One row per judge and control, which is a planted variant of a real reply. No control is in any
-- score.
--
-- - run, suite, judge
-- - kind: A check of `judge_checks`, or `repeat` for an earlier snapshot's reply that is graded
--   again.
-- - item_id, persona_id, task, round
-- - reply_id: The id of the real reply.
-- - text (prose): The reply that the judge was shown.
-- - base (double): The real reply's score.
-- - score (double): The judge's score of the control.
-- - reason (prose): The judge's reason.
-- - status, detail
--
-- The kind `regraded` is the real reply with a space after it, and `repeat` is an earlier
-- snapshot's real reply, graded again. The kind `planted` is one of the `controls` of a suite's own
-- kind of lapse, which is in `task`. Its `base` is 1 if it has that lapse, and its `score` is 1 if
-- the judge found it. Otherwise they are 0.
--
-- Empty without `controls_rows`.
select
    run, suite, judge, kind, item_id, persona_id, task, round, reply_id, text,
    base, score, reason, status, detail
from controls_rows
