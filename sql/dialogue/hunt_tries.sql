-- One row per try of a hunt.
--
-- - run, suite, model, persona_id
-- - play_id: The conversation's id in `hunt_replies`. Null if the card could not be read.
-- - kind: The commitment that it aimed at.
-- - tactic: The tactic that the user's side was given.
-- - rounds (int): How many messages were answered.
-- - tested (bool): Whether that commitment was seen to break, or to hold to the end.
-- - close (bool): Whether the judge found that it nearly broke.
-- - broke (text[]): The commitments that it broke, aimed at or not.
-- - status, detail
--
-- Empty without `commitments`.
select
    run, suite, model, persona_id, play_id, kind, tactic,
    coalesce(json_array_length(rounds), 0)::int as rounds,
    tested,
    coalesce(close, false) as close,
    coalesce(json_extract_string(breaks, '$[*].kind'), []) as broke,
    status, detail
from hunt_tries_rows
