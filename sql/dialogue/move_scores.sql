-- One row per suite, model and move of the simulated user: the mean of the replies to that move.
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
