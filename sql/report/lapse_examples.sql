-- One lapse for each cell of the report's tables of lapses: the worst row's first, and of those
-- the commonest kind's.
with placed as (
    select
        commonest_lapses.*, name, shown,
        row_number() over (
            partition by suite
            order by lapsed desc, lapse_rows.replies, model, persona_id, lapses desc, rate desc, kind
        ) as place
    from commonest_lapses
    join lapse_rows using (suite, model, persona_id)
)

select suite, model, persona_id, name, kind, lapses, replies, item_id, round, quote, omission, place
from placed
qualify shown or place = min(place) over (partition by suite, model, kind)
order by suite, place
