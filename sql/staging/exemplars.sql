-- One row per fixed question and score: the example that judges are shown.
select run, suite, item_id, round, score, text, status, detail
from exemplars_rows
