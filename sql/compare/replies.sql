-- One row per side and planned reply, scored without the judges in `left_out_judges`.
-- A reply is `lost` if there is no text, or if a judge that was to grade it gave no verdict.
-- One to which no criterion applies has no score either, and is not lost. Nor is one that was
-- `passed_over`: judges rotate, and its only judge is left out. The logged history of a replayed
-- turn is no reply of either side. Scores that were given against two cards are no scores.
with panels as (
    select
        side, item_id, round,
        avg(score) filter (where id is null) as score,
        count(*) filter (where id is null and status = 'ok') as heard,
        count(id) as unheard,
        bool_and(status = 'ok') filter (where id is null) as whole
    from verdicts
    join sides using (run, suite, model)
    left join left_out_judges on judge = id
    group by side, item_id, round
),

skips as (
    select side, item_id, round, count(*) as skipped
    from judgments
    join sides using (run, suite, model)
    anti join left_out_judges on judge = id
    where status = 'ok' and score is null
    group by side, item_id, round
),

scored as (
    select
        side, item_id, round, responses.persona_id, responses.reply_id, fixed,
        if(fixed, responses.task, 'simulated rounds') as task,
        responses.status = 'ok' as answered,
        coalesce(unheard >= judges, false) as passed_over,
        graded and judges > 0 and not passed_over and same_card as graded,
        coalesce(counted, false) as counted,
        case
            when not same_card then null
            when exists (from left_out_judges) then if(whole, panels.score, null)
            else reply_scores.score
        end as score,
        coalesce(heard + unheard >= judges, false) as judged,
        if(same_card, coalesce(skipped, 0), 0) as skipped
    from responses
    join sides using (run, suite, model)
    join suites using (run, suite)
    join (select item_id, same_card from shared_items) using (item_id)
    left join reply_scores using (run, suite, model, item_id, round)
    left join panels using (side, item_id, round)
    left join skips using (side, item_id, round)
    where not logged
)

select
    side, item_id, round, persona_id, task, reply_id, fixed, answered, graded, counted, score, skipped,
    passed_over,
    not answered or (graded and score is null and not judged) as lost
from scored
