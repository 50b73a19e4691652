-- One row per `chosen` round, with what was said in it and how it was judged.
with panels as (
    select
        suite, model, item_id, round,
        list(
            {
                judge: judge, criterion: criterion, score: coalesce(score, apart_score),
                apart: apart_score is not null, idle: not applies, refused: refused,
                failure: nullif(status, 'ok'), expected: expected, reason: reason, detail: detail
            }
            order by judge, criterion
        ) as marks
    from judgments
    semi join chosen using (suite, model, item_id, round)
    group by suite, model, item_id, round
),

scenes as (
    select suite, item_id, max(scene) as scene, max(variant) as variant
    from items
    semi join chosen using (suite, item_id)
    group by suite, item_id
),

acts as (
    select
        suite, model, item_id, round,
        string_agg(name || ' ' || arguments || coalesce(' → ' || result, ''), chr(10) order by position)
            as calls
    from tool_calls
    semi join chosen using (suite, model, item_id, round)
    group by suite, model, item_id, round
),

sliced as (
    select suite, model, item_id, list([attribute, value] order by attribute) as attributes
    from conversation_attributes
    semi join (from attributes where skipped is null) using (suite, attribute)
    semi join chosen using (suite, model, item_id)
    group by suite, model, item_id
),

asked as (
    select suite, item_id, round, reference
    from items
    semi join chosen using (suite, item_id)
)

select
    suite, model, item_id, said.persona_id, said.task, round, scene, variant, question, reference,
    text, calls, said.status, detail, cut_off, graded, logged,
    score, refused, counted, not_applicable, marks, sliced.attributes
from (from responses semi join chosen using (suite, model, item_id, round)) as said
left join scenes using (suite, item_id)
left join asked using (suite, item_id, round)
left join reply_scores using (suite, model, item_id, round)
left join acts using (suite, model, item_id, round)
left join sliced using (suite, model, item_id)
left join panels using (suite, model, item_id, round)
order by suite, item_id, model, round
