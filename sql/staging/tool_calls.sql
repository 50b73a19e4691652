-- One row per call that a character made to a tool.
--
-- - run, suite, model, persona_id, item_id, round
-- - position (bigint): The call's place among those of its round, from 1.
-- - name: The tool's name.
-- - arguments (prose): The arguments, as the character wrote them. They should be JSON.
-- - result (prose): What it was given back, from `tool_results` or the log. Null if not known.
-- - logged (bool): True for the calls in a reply that is only context, as in `responses`.
--
-- Empty without `responses`.
with listed as (
    select
        run, suite, model, persona_id, item_id, round, logged,
        from_json(tool_calls, '[{"name": "text", "arguments": "text", "result": "text"}]') as calls
    from responses_rows
    where tool_calls is not null
)

select run, suite, model, persona_id, item_id, round, position, name, arguments, result, logged
from (
    select *, generate_subscripts(calls, 1) as position, unnest(calls, recursive := true)
    from listed
)
order by suite, model, item_id, round, position
