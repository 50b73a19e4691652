-- One row per model and each of a suite's 10 weakest personas, by their mean over the models
-- in the fixed or the simulated rounds, whichever is lower. A lost simulated round counts as 1.
-- Only personas that every scored model has a score for compare, and only if there are several.
with simulated_rounds as (
    select
        suite, model, persona_id,
        avg(coalesce(score, 1)) as simulated,
        count(*) - count(score) as lost
    from reply_scores
    join tasks using (suite, task)
    where not counted and not paired
    group by suite, model, persona_id
),

scores as (
    select suite, model, persona_id, persona_scores.score, persona_scores.replies, simulated,
        simulated_rounds.lost
    from persona_scores
    left join simulated_rounds using (suite, model, persona_id)
    join leaderboard using (suite, model)
    where leaderboard.score is not null
),

means as (
    select
        suite, persona_id, avg(score) as mean, sum(replies)::bigint as all_replies,
        avg(simulated) as simulated_mean, sum(lost)::bigint as all_lost
    from scores
    group by suite, persona_id
    having count(score) = count(*)
),

placed as (
    select
        suite, persona_id, mean, all_replies, simulated_mean, all_lost,
        row_number() over (
            partition by suite order by round(least(mean, simulated_mean), 9), persona_id
        ) as place,
        count(*) over (partition by suite) as personas
    from means
)

select
    suite, place, persona_id, name, left(persona, 200) as persona, mean, all_replies, personas,
    simulated_mean, all_lost, model, score, simulated, lost
from placed
join scores using (suite, persona_id)
join personas using (suite, persona_id)
where place <= 10 and placed.personas > 1
order by suite, place, model
