-- One row per suite, model and move of the simulated or scripted user.
--
-- - run, suite, model
-- - move: The move, as in `responses`.
-- - score (double): The mean of the replies to it. Personas weigh equally. Null if too many were
--   lost.
-- - ci_low (double): The lower end of the 95% interval, which reaches down to that of
--   `worst_score`.
-- - ci_high
-- - replies (bigint): The replies with a score.
-- - lost (bigint): The replies that were to be graded and have no score.
-- - worst_score (double): The score if each lost reply got a 1.
--
-- Empty without `responses where move is not null`.
with moves as (
    select (run, suite, model, move) as key, reply_scores.persona_id, score, min_coverage
    from reply_scores
    join responses using (run, suite, model, item_id, round)
    join settings using (run)
    where move is not null
)

select
    key[1] as run, key[2] as suite, key[3] as model, key[4] as move,
    score, ci_low, ci_high, replies, lost, worst_score
from persona_means('moves')
order by suite, model, move
