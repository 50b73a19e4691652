-- One row per side and planned reply, scored without the judges in `left_out_judges`.
-- A reply is `lost` if there is no text, or if a judge that was to grade it gave no verdict.
-- One to which no criterion applies has no score either, and is not lost. Nor is one that was
-- `passed_over`: judges rotate, and its only judge is left out. The logged history of a replayed
-- turn is no reply of either side.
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
        graded and judges > 0 and not passed_over as graded,
        coalesce(counted, false) as counted,
        if(exists (from left_out_judges), if(whole, panels.score, null), reply_scores.score) as score,
        coalesce(heard + unheard >= judges, false) as judged,
        coalesce(skipped, 0) as skipped
    -- Older runs have no `logged`.
    from (from responses union all by name select false as logged where false) as responses
    join sides using (run, suite, model)
    join suites using (run, suite)
    left join reply_scores using (run, suite, model, item_id, round)
    left join panels using (side, item_id, round)
    left join skips using (side, item_id, round)
    where logged is not true
        and (responses.persona_id in (from chosen_personas) or not exists (from chosen_personas))
)

select
    side, item_id, round, persona_id, task, reply_id, fixed, answered, graded, counted, score, skipped,
    passed_over,
    not answered or (graded and score is null and not judged) as lost
from scored
