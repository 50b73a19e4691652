-- One row per item of either side: is it the same on both? `sides` names each side's run, suite
-- and model. `changed_tasks` have another rubric, and `chosen_personas`, if any, narrow the items.
with asked as (
    select
        side, item_id,
        min(persona_id) as persona_id,
        min(task) as task,
        min(persona_id || '/' || nullif(pair, '')) as pair,
        -- By pattern, as older runs have no `told` or `dealt_to`. watch/conversations.sql must agree.
        list(
            list_transform(
                list_value(
                    *columns('^(persona_id|persona|told|task|scene|question|reference|dealt_to)$')
                ),
                lambda part: coalesce(part, '')
            )
            order by round
        ) as wording
    from items
    join sides using (run, suite)
    where persona_id in (from chosen_personas) or not exists (from chosen_personas)
    group by side, item_id
),

-- Judges are shown the lore that a question calls up, as part of the persona, and the logged
-- replies before a replayed turn. Older runs have no `logged`.
other_context as (
    select item_id
    from (from responses union all by name select false as logged where false)
    join sides using (run, suite, model)
    where fixed and (text is not null or logged)
    group by item_id, round
    having count(distinct [coalesce(lore, ''), if(logged, text, '')]) > 1
)

select
    item_id,
    arg_min(persona_id, side) as persona_id,
    arg_min(task, side) as task,
    arg_min(pair, side) as pair,
    bool_or(side = 'baseline') as in_baseline,
    bool_or(side = 'candidate') as in_candidate,
    count(*) = 2 and count(distinct wording) = 1
        and min(task) not in (from changed_tasks)
        and item_id not in (from other_context) as shared
from asked
group by item_id
