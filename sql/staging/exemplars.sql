-- One row per fixed question and score: the example that judges are shown.
--
-- - run, suite, item_id, round
-- - score (int): The score that it is an example of.
-- - text (prose): The example reply.
-- - status, detail
--
-- Empty without `exemplars_rows`.
select run, suite, item_id, round, score, text, status, detail
from exemplars_rows
