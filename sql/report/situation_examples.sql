-- Up to 20 lapses for each model and kind of a suite's own, with what the user had said. Those in
-- the kind's own situations come first, and each persona has one before any has two.
with found as (
    select
        suite, model, persona_id, item_id, round, kind, called_for, quote, reason,
        row_number() over (
            partition by suite, model, persona_id, kind order by called_for desc, round, item_id
        ) as turn
    from situations
    join (
        from lapses
        qualify row_number() over (partition by suite, model, item_id, round, kind order by source) = 1
    ) using (suite, model, persona_id, item_id, round, kind)
),

chosen as (
    select
        *,
        row_number() over (
            partition by suite, model, kind order by called_for desc, turn, persona_id
        ) as place
    from found
    qualify place <= 20
)

select suite, model, persona_id, name, item_id, round, kind, question, quote, reason
from chosen
join (select suite, model, item_id, round, question from responses)
    using (suite, model, item_id, round)
left join personas using (suite, persona_id)
order by suite, model, kind, place
