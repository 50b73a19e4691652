-- One row per usable response, judge and criterion.
select
    run, suite, item_id, persona_id, task, round, model, judge, criterion,
    score, reason, refused, status, detail, applies, expected, apart_score
from judgments_rows
