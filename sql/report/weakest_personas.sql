-- One row per model and each of a suite's 10 weakest personas, by their mean over the models.
-- Only personas that every scored model has a score for compare, and only if there are several.
with scores as (
    select suite, model, persona_id, persona_scores.score, replies
    from persona_scores
    join leaderboard using (suite, model)
    where leaderboard.score is not null
),

means as (
    select suite, persona_id, avg(score) as mean, sum(replies)::bigint as all_replies
    from scores
    group by suite, persona_id
    having count(score) = count(*)
),

placed as (
    select
        suite, persona_id, mean, all_replies,
        row_number() over (partition by suite order by round(mean, 9), persona_id) as place,
        count(*) over (partition by suite) as personas
    from means
)

select
    suite, place, persona_id, name, left(persona, 200) as persona, mean, all_replies, personas,
    model, score
from placed
join scores using (suite, persona_id)
join personas using (suite, persona_id)
where place <= 10 and placed.personas > 1
order by suite, place, model
