-- One row per suite, judge and model: the leaderboard by that judge alone, on the same replies.
--
-- - run, suite, judge, model
-- - score (double): The mean of the model's task means, by this judge.
-- - rank (bigint): The model's place by that score, from 1.
-- - judge_flagged (bool): Whether this judge has a warning in `judge_flags`.
--
-- Empty without `verdicts`.
with marks as (
    select (run, suite, judge, model) as key, task, persona_id as unit, score as value
    from panel_verdicts('verdicts', 'second_opinions', 'reply_scores')
    where common and counted
),

means as (
    select key[1] as run, key[2] as suite, key[3] as judge, key[4] as model, mean as score
    from clustered_means('marks')
    where task is null
)

select
    run, suite, judge, model, means.score,
    rank() over (partition by suite, judge order by round(means.score, 9) desc) as rank,
    judge in (
        select judge from judge_flags where judge_flags.suite = means.suite
    ) as judge_flagged
from means
join leaderboard using (run, suite, model)
where leaderboard.score is not null
order by suite, judge, rank, model
