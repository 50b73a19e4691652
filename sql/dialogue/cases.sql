-- One row per wording of a fault that a hunt found, saw again and shrank. The rows of one model,
-- persona and kind are wordings of one fault.
--
-- - run, suite, model, persona_id
-- - case_id: The kind, and a hash of the persona's id and the messages.
-- - kind: The commitment that it breaks.
-- - rule (prose): What breaks that.
-- - messages (prose[]): The user's messages, in order.
-- - quote (prose): The words of a reply to them that show the fault.
-- - found_rounds (int): How many messages it had when it was found.
-- - reproduced (int): In how many of `trials` the fault came.
-- - trials (int): The fresh plays that got a verdict. They had no part in choosing the messages.
-- - low, high (double): An end of the exact 95% interval of `reproduced` over `trials`.
-- - wording (bigint): Its place among the fault's wordings, from 1 for the surest.
-- - reason (prose): Why the judge or the check took the quote for a lapse.
-- - tactic: The tactic of the try that found it.
-- - rule_json (prose): The whole rule, as it would stand under `rules`. Null for a built-in kind.
--
-- Empty without `commitments`.
select
    run, suite, leads.model, persona_id, case_id, kind, rule,
    from_json(messages, '["text"]') as messages,
    quote, found_rounds, reproduced, trials, low, high,
    row_number() over (
        partition by suite, leads.model, persona_id, kind
        order by low desc, json_array_length(leads.messages), case_id
    ) as wording,
    reason, tactic, rule_json
from hunt_cases_rows as leads
join commitments using (run, suite, persona_id, kind)
where came_back
order by suite, model, persona_id, position, wording
