-- One row per reply and kind of lapse that a check or a judge examined it for.
select
    run, suite, model, persona_id, task, item_id, round, kind,
    count(quote) > 0 as lapsed
from lapses_rows
where status = 'ok'
group by run, suite, model, persona_id, task, item_id, round, kind
