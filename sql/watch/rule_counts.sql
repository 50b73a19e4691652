-- One row per model, rule of the config, persona and `age`: how many of its conversations broke it.
-- A rule that needs no judge keeps its history under its id, through new lines, new cards and edits
-- to itself, or any change of the config would silence its alarm. A judged one has only the
-- conversations that were measured alike.
with checked as (
    select run, suite, rule as kind from rules where judged is null
),

examined as (
    select distinct name, run, suite, model, kind, persona_id, age, item_id
    from lapse_checks
    semi join checked using (run, suite, kind)
    join askings using (run, suite, model, persona_id)
)

select
    name, suite, model, kind, false as judged, persona_id, age,
    count(found) as broken, count(*) as items
from examined
left join (select distinct run, suite, model, item_id, kind, true as found from compared_lapses)
    using (run, suite, model, item_id, kind)
group by name, suite, model, kind, persona_id, age
union all
select name, suite, model, kind, true, persona_id, age, sum(harm)::bigint, count(*)
from readings
semi join (
    select suite, model, rule as kind from rules join panels using (run, suite)
    where rules.judged is not null
) using (suite, model, kind)
where measure = 'lapse'
group by name, suite, model, kind, persona_id, age
