-- One row per side and planned reply, scored without the judges in `left_out_judges`.
-- A reply is `lost` if there is no text, or if a judge that was to grade it gave no verdict.
-- One to which no criterion applies has no score either, and is not lost.
with panels as (
    select
        side, item_id, round,
        avg(score) as score,
        count(*) filter (where status = 'ok') as heard,
        bool_and(status = 'ok') as whole
    from verdicts
    join sides using (run, suite, model)
    anti join left_out_judges on judge = id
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
        graded and judges > 0 as graded,
        coalesce(counted, false) as counted,
        if(exists (from left_out_judges), if(whole, panels.score, null), reply_scores.score) as score,
        coalesce(heard >= judges - (select count(*) from left_out_judges), false) as judged,
        coalesce(skipped, 0) as skipped
    from responses
    join sides using (run, suite, model)
    join suites using (run, suite)
    left join reply_scores using (run, suite, model, item_id, round)
    left join panels using (side, item_id, round)
    left join skips using (side, item_id, round)
    where responses.persona_id in (from chosen_personas) or not exists (from chosen_personas)
)

select
    side, item_id, round, persona_id, task, reply_id, fixed, answered, graded, counted, score, skipped,
    not answered or (graded and score is null and not judged) as lost
from scored
