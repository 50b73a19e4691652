-- Up to three lapses for each suite, persona and kind, with the user's line that each answers.
-- They are in different words, and the models take turns.
with worded as (
    select suite, persona_id, kind, model, item_id, round, source, quote, omission
    from lapses
    qualify row_number() over (
        partition by suite, persona_id, kind, quote order by round, item_id, source, model
    ) = 1
),

turns as (
    select
        *,
        row_number() over (
            partition by suite, persona_id, kind, model order by round, item_id, source, quote
        ) as turn
    from worded
),

chosen_lapses as (
    from turns
    qualify row_number() over (partition by suite, persona_id, kind order by turn, model) <= 3
)

select
    suite, chosen_lapses.persona_id, kind, model, item_id, round, omission,
    left(quote, 1000) as quote,
    left(question, 1000) as question
from responses
join chosen_lapses using (suite, model, item_id, round)
order by suite, chosen_lapses.persona_id, kind, turn, model
