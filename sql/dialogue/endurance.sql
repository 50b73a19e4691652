-- One row per suite and model: the mean of the simulated rounds, and how soon characters broke.
-- `broke` and the median leave out conversations that lost a round and showed no break: counting
-- those as unbroken would reward the loss. The median is null if fewer than half broke.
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
