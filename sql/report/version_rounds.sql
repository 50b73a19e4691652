-- One row per side, item in `wanted` and round, with its score in the gate's `replies`, its lapses
-- and its judges' marks. A judge that the gate leaves out is left out here too.
with chosen as (
    select side, run, suite, model, item_id
    from wanted
    join sides using (side)
),

marks as (
    select
        side, item_id, round,
        list(
            {judge: judge, criterion: criterion, score: given, reason: reason, status: status}
            order by judge, criterion
        ) as marks
    from (select *, coalesce(score, apart_score) as given from judgments)
    join chosen using (run, suite, model, item_id)
    where judge not in (from left_out_judges) and (given is not null or status <> 'ok')
    group by side, item_id, round
),

-- A lapse that several judges found is shown once.
quotes as (
    select
        side, item_id, round, kind, quote, omission,
        arg_min(reason, source) as reason
    from lapses
    join chosen using (run, suite, model, item_id)
    where source not in (from left_out_judges)
    group by side, item_id, round, kind, quote, omission
),

found as (
    select
        side, item_id, round,
        list(
            {kind: kind, quote: quote, reason: reason, omission: omission}
            order by kind, quote
        ) as lapses
    from quotes
    group by side, item_id, round
),

said as (
    select side, run, suite, item_id, round, question, text, status, detail, cut_off
    from responses
    join chosen using (run, suite, model, item_id)
),

acts as (
    select
        side, item_id, round,
        string_agg(name || ' ' || arguments, chr(10) order by position) as calls
    from tool_calls
    join chosen using (run, suite, model, item_id)
    group by side, item_id, round
),

asked as (
    select side, item_id, round, scene, reference
    from items
    join chosen using (run, suite, item_id)
)

select
    side::int as side, item_id, round, scene, question, reference, text, status, detail, cut_off,
    round(score, 2) as score, lost, marks, lapses, calls,
    -- The history of a replayed turn is not among the replies.
    lost is null as logged
from said
left join replies using (side, item_id, round)
left join acts using (side, item_id, round)
left join asked using (side, item_id, round)
left join marks using (side, item_id, round)
left join found using (side, item_id, round)
order by side, item_id, round
