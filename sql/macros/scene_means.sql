-- `clustered_means` over personas, with intervals that also hold where personas share scenes.
--
-- `source` names a table of (key, task, persona_id, sampling_unit, value). Personas in one group
-- chat are not independent, so there `margin` is the wider of that over personas and that over
-- scenes. One scene, or one persona, gives none.
create macro scene_means(source) as table

with by_both as (
    select (key, false) as key, task, persona_id as unit, value
    from query_table(source)
    union all
    select (key, true), task, sampling_unit, value
    from query_table(source)
    where sampling_unit <> persona_id
),

both_means as materialized (
    select key[1] as own_key, key[2] as by_scene, task, tasks, n, mean, sd, margin
    from clustered_means('by_both')
)

select
    personas.own_key as key, personas.task, personas.tasks, personas.n, personas.mean, personas.sd,
    case
        when scenes.by_scene is null then personas.margin
        when personas.margin is not null and scenes.margin > 0
            then greatest(personas.margin, scenes.margin)
    end as margin
from both_means as personas
left join both_means as scenes
    on scenes.by_scene
    and scenes.own_key = personas.own_key
    and scenes.task is not distinct from personas.task
where not personas.by_scene
