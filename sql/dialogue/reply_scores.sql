-- One row per response that was to be graded.
--
-- - run, suite, model, item_id, round, persona_id, task, reply_id
-- - score (double): The mean of the judges' scores. Null unless each of its judges gave a verdict.
-- - refused (bool): Whether the provider, or half of the judges or more, said that it declines the
--   role. Null if unknown.
-- - not_applicable (bool): True if it was received and has nothing to be scored on: no criterion
--   applied, or the run has no judges. It is not lost, and counts towards coverage.
-- - counted (bool): True for the replies that make up the scores. False-premise pairs and simulated
--   rounds are graded too, but reported separately.
-- - status: The response's status. It is `ok` even when a judge failed on it.
-- - characters (bigint): The reply's length.
-- - sampling_unit: What tests take to be independent: the persona, or the item's `unit` in a suite
--   with one persona or with group chats.
--
-- A score needs every judge's verdict: otherwise a strict judge's failures would raise it.
-- `counted` rows make the suite's scores. A reply is `not_applicable`, and not lost, if no
-- criterion applied to it or the run has no judges.
with panels as (
    select
        suite, model, item_id, round,
        count(*) filter (where status = 'ok') as verdicts,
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
    status = 'ok' and coalesce(verdicts, 0) = judges and panels.score is null as not_applicable,
    fixed and not paired and not not_applicable as counted,
    status,
    length(text) as characters,
    case
        when personas > 1 and suite not in (select suite from item_units where group_chat)
            then persona_id
        else coalesce(unit, item_id)
    end as sampling_unit
from responses
join suites using (run, suite)
join tasks using (run, suite, task)
left join item_units using (run, suite, item_id)
left join panels using (suite, model, item_id, round)
where graded
order by suite, model, item_id, round
