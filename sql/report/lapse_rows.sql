-- One row per model and persona with a lapse, worst first: how many replies have any lapse.
-- A null persona stands for them all. The models share a suite's 200 `shown` rows equally.
with replies as (
    select suite, model, persona_id, bool_or(lapsed) as lapsed
    from lapse_checks
    group by suite, model, persona_id, item_id, round
),

counts as (
    select suite, model, persona_id, count(*) filter (lapsed) as lapsed, count(*) as replies
    from replies
    group by suite, model, grouping sets ((persona_id), ())
),

ranked as (
    select
        *,
        row_number() over (
            partition by suite, model, persona_id is null order by lapsed desc, replies, persona_id
        ) as place,
        count(distinct model) over (partition by suite) as models
    from counts
    where persona_id is null or lapsed > 0
)

select
    suite, model, persona_id, name, lapsed, replies,
    place <= greatest(200 // models, 5) as shown
from ranked
left join personas using (suite, persona_id)
order by suite, lapsed desc, replies, model, persona_id
