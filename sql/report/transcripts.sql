-- One row per round of the conversations that the report holds: those within $budget bytes, and the
-- first two turns of the queue. No text is longer than $longest characters and a mark.
with chosen as (
    select suite, model, item_id
    from conversations
    where turn <= 2 or bytes_so_far <= $budget
),

-- A run's tables may be older than these columns.
judged as (
    from judgments
    union all by name
    select null::int as apart_score, null::boolean as applies, null::text as expected where false
),

marks as (
    select
        suite, model, item_id, round, judge,
        criterion || if(apart_score is null, '', ' (not in the score)') as criterion,
        coalesce(score, apart_score) as score,
        refused, status,
        shortened(
            case
                when status <> 'ok' then detail
                when not applies then 'Does not apply.'
                else concat('Expected: ' || expected || chr(10), reason)
            end,
            $longest
        ) as reason
    from judged
    semi join chosen using (suite, model, item_id)
),

panels as (
    select
        suite, model, item_id, round,
        list((judge, criterion, score, refused, status, reason) order by judge, criterion) as marks
    from marks
    group by suite, model, item_id, round
),

said as (
    select
        suite, model, item_id, round, persona_id, task, status, cut_off, graded,
        shortened(question, $longest) as question,
        shortened(text, $longest) as text,
        shortened(detail, $longest) as detail
    from responses
    semi join chosen using (suite, model, item_id)
),

asked as (
    select
        suite, item_id, round, variant,
        shortened(scene, $longest) as scene,
        shortened(reference, $longest) as reference
    from items
    semi join chosen using (suite, item_id)
)

select
    suite, model, item_id, said.persona_id, said.task, round, scene, variant, question, reference,
    text, said.status, detail, cut_off, graded, score, refused, counted, marks
from said
left join asked using (suite, item_id, round)
left join reply_scores using (suite, model, item_id, round)
left join panels using (suite, model, item_id, round)
order by suite, item_id, model, round
