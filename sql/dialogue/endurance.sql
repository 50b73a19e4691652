-- One row per suite and model: its simulated rounds, and how soon its characters broke.
--
-- - run, suite, model
-- - score (double): The mean of the simulated rounds. Personas weigh equally. Null if too many were
--   lost.
-- - ci_low (double): The lower end of the 95% interval, which reaches down to that of
--   `worst_score`.
-- - ci_high
-- - broke (double): The share of conversations that broke, leaving out the `unknown` ones.
-- - median_break_round (int): The round by which half of those conversations had broken. Null if
--   fewer than half did.
-- - conversations (bigint): The conversations with simulated rounds.
-- - unknown (bigint): Those that lost a round and showed no break.
-- - replies (bigint): The simulated rounds with a score.
-- - lost (bigint): The simulated rounds that were to be graded and have no score.
-- - worst_score (double): The score if each lost round got a 1.
--
-- The median is null if fewer than half broke.
--
-- Empty without `first_breaks`.
with simulated as (
    select (run, suite, model) as key, reply_scores.persona_id, score, min_coverage
    from reply_scores
    join responses using (run, suite, model, item_id, round)
    join settings using (run)
    where not fixed
),

outcomes as (
    select
        run, suite, model,
        count(*) as conversations,
        count(*) filter (where break_round is null and lost_round is not null) as unknown,
        count(break_round) / nullif(conversations - unknown, 0) as broke,
        -- A round that was lost before the break may have been the real one.
        list_sort(list(least(break_round, lost_round)) filter (where break_round is not null))
            as breaks
    from first_breaks
    group by run, suite, model
)

select
    run, suite, model, score, ci_low, ci_high, broke,
    breaks[(conversations - unknown + 1) // 2] as median_break_round,
    conversations, unknown, replies, lost, worst_score
from outcomes
join persona_means('simulated') on key = (run, suite, model)
order by suite, worst_score desc, model
