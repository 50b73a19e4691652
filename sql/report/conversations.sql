-- One row per suite, model and item: its size, and its `place` in the queue for the report.
-- Every model and task takes turns, giving its worst conversation, one in a seeded random order
-- that all models share, the next worst, and so on; every other pair, also one that is unscored.
-- At every turn it also gives one with lapses, starting with the examples of the worst rows.
-- The worst of each slice of logs comes early too, so that every slice opens something.
with acted as (
    select suite, model, item_id, round, sum(8 + strlen(concat(name, arguments, result))) as called
    from tool_calls
    group by suite, model, item_id, round
),

spoken as (
    select
        suite, model, item_id, persona_id, task,
        sum(
            100 + strlen(concat(question, coalesce(text, detail))) + coalesce(called, 0)
        ) as bytes
    from responses
    left join acted using (suite, model, item_id, round)
    group by suite, model, item_id, persona_id, task
),

judged as (
    select suite, model, item_id, sum(80 + strlen(concat(expected, reason, detail))) as bytes
    from judgments
    group by suite, model, item_id
),

lapsed as (
    select
        suite, model, item_id, count(*) as lapses,
        sum(60 + strlen(concat(quote, reason))) as bytes
    from lapses
    group by suite, model, item_id
),

examples as (
    select suite, model, item_id, min(place) as example
    from lapse_examples
    group by suite, model, item_id
),

asked as (
    select
        suite, item_id,
        sum(coalesce(strlen(reference), 0)) + coalesce(max(strlen(scene)), 0) as bytes,
        max(strlen(persona)) as persona_bytes
    from items
    group by suite, item_id
),

scores as (
    select suite, model, item_id, min(score) as worst, count(score) < count(*) as unscored
    from reply_scores
    group by suite, model, item_id
),

slices as (
    select suite, model, arg_max(item_id, (coalesce(lapses, 0), item_id)) as item_id
    from spoken
    join attributes using (suite)
    left join conversation_attributes using (suite, model, item_id, attribute)
    left join lapsed using (suite, model, item_id)
    where skipped is null
    group by suite, model, attribute, value
),

turns as (
    select
        suite, model, item_id, persona_id, task,
        200 + list_sum([spoken.bytes, judged.bytes, lapsed.bytes, asked.bytes]) as bytes,
        persona_bytes,
        md5('rolecall' || item_id) as draw,
        least(
            if((suite, model, item_id) in (from slices), 3, null),
            if(lapses > 0, row_number() over (stratum order by example, lapses desc, draw), null),
            2 * row_number() over (stratum order by worst nulls last, draw) - 1,
            2 * row_number() over (stratum order by draw),
            if(unscored, 4 * row_number() over (stratum order by unscored desc, draw) - 2, null)
        ) as turn
    from spoken
    join scores using (suite, model, item_id)
    left join judged using (suite, model, item_id)
    left join lapsed using (suite, model, item_id)
    left join examples using (suite, model, item_id)
    left join asked using (suite, item_id)
    window stratum as (partition by suite, model, task)
),

queued as (
    select *, row_number() over (order by turn, suite, task, model, draw) as place
    from turns
)

select
    suite, model, item_id, turn, place,
    -- A persona is on the page once, however many conversations it has.
    sum(bytes + if(place = first_place, coalesce(persona_bytes, 0), 0)) over (
        order by place
    ) as bytes_so_far
from (select *, min(place) over (partition by suite, persona_id) as first_place from queued)
