-- One row per response that was to be graded. A score needs every judge's verdict: otherwise a
-- strict judge's failures would raise it. `counted` rows make the suite's scores.
with panels as (
    select
        suite, model, item_id, round,
        count(score) as verdicts,
        avg(score) as score,
        count(*) filter (where refused) as refusals
    from verdicts
    group by suite, model, item_id, round
)

select
    run, suite, model, item_id, round, persona_id, task, reply_id,
    if(verdicts = judges, score, null) as score,
    case
        when declined then true
        when verdicts = judges then 2 * refusals >= judges
    end as refused,
    fixed and not paired as counted,
    status,
    length(text) as characters
from responses
join suites using (run, suite)
join tasks using (run, suite, task)
left join panels using (suite, model, item_id, round)
where graded
order by suite, model, item_id, round
