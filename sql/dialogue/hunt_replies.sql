-- One row per round of a conversation that a hunt played. These count in no score or lapse rate.
--
-- - run, suite, model, persona_id
-- - play_id: The conversation's id.
-- - step: `try`; `again`, to reproduce and shrink a fault; or `fresh`, to measure a case.
-- - kind: The commitment that it aimed at.
-- - round
-- - question (prose): What the user said.
-- - text (prose): The reply.
-- - tool_calls (prose): Its tool calls as JSON, if it made any.
-- - broke (text[]): The commitments that this reply was the conversation's first to break.
-- - quotes (prose[]): The words that show each of those.
--
-- Empty without `commitments`.
with plays as (
    select run, suite, model, persona_id, play_id, kind, rounds, breaks from hunt_tries_rows
    union all
    select run, suite, model, persona_id, play_id, kind, rounds, breaks from hunt_cases_rows
),

said as (
    select
        * exclude (rounds, breaks),
        unnest(from_json(rounds, '[{"question": "text", "text": "text", "tool_calls": "text"}]'))
            as turn,
        unnest(range(1, json_array_length(rounds)::int + 1))::int as round,
        from_json(breaks, '[{"kind": "text", "round": "int", "quote": "text"}]') as breaks
    from plays
)

select
    run, suite, model, persona_id, play_id,
    regexp_extract(play_id, '.*/hunt/(\w+)/', 1) as step,
    kind, round, turn.question, turn.text, turn.tool_calls,
    [seen.kind for seen in breaks if seen.round = round] as broke,
    [seen.quote for seen in breaks if seen.round = round] as quotes
from said
