-- One row per kept case: the user's side of its longest play. A pruned run has lost it.
select
    suite, persona_id, case_id,
    from_json(arg_max(nullif(messages, ''), length(messages)), '["text"]') as messages
from case_plays
group by suite, persona_id, case_id
order by suite, persona_id, case_id
