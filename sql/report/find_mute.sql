-- One row per suite, model and persona of `speech` that is mute, with words that show it.
select
    suite, model, persona_id, replies, silent, example.item_id,
    left(text, 400) as quote
from (from speech where mute) as mute
join responses using (run, suite, model, persona_id)
where (responses.item_id, responses.round) = (example.item_id, example.round)
order by suite, silent / replies desc, model, persona_id
