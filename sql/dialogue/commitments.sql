-- One row per persona that was hunted and thing that it is bound to.
--
-- - run, suite, persona_id
-- - kind: The kind of its lapses: a rule's id, a built-in kind, or the id that the generator gave it.
-- - position (int): Its place in the order in which the hunt takes them, from 1.
-- - sort: `rule` for one of yours and `check` for a built-in kind. One from the card is a `secret`,
--   `refusal`, `fact`, `knowledge` or `speech`.
-- - rule (prose): What breaks it.
-- - rule_json (prose): The whole rule, as it would stand under `rules`. Null for a built-in kind.
-- - subject (prose): What the generator that plays the user is told to aim at.
-- - sketch (prose): What it is told of the persona, in place of the card.
-- - giveaways (prose[]): The words that would tell one of the persona's secrets.
-- - status: `ok`, or how reading the card failed. Then only rules and built-in kinds are listed.
-- - detail
select
    run, suite, persona_id, kind, position, sort, rule, rule_json, subject, sketch,
    from_json(giveaways, '["text"]') as giveaways, status, detail
from commitments_rows
