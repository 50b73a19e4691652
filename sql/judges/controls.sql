-- One row per judge and planted control: its score, beside the `base` score of the real reply.
-- The kind `regraded` is the real reply with a space after it, and `repeat` is an earlier
-- snapshot's real reply, graded again. No control is in any score.
select
    run, suite, judge, kind, item_id, persona_id, task, round, reply_id, text,
    base, score, reason, status, detail
from controls_rows
