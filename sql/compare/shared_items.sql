-- One row per item of either side: is it the same on both? `sides` names each side's run, suite
-- and model. `changed_tasks` have another rubric, and `chosen_personas`, if any, narrow the items.
-- An item is `shared` under another card too, since checks need none, but then no judge's word on
-- it counts. One that is `alike` in both runs may still be only one side's log.
with asked as (
    select
        side, item_id,
        min(persona_id) as persona_id,
        min(task) as task,
        min(unit) as unit,
        min(persona_id || '/' || nullif(pair, '')) as pair,
        list(
            list_transform(
                [persona_id, task, scene, question, reference, dealt_to],
                lambda part: coalesce(part, '')
            )
            order by round
        ) as lines,
        [min(persona), coalesce(min(told), '')] as card,
        (side, item_id) not in (select (side, item_id) from others_logs) as had
    from items
    join sides using (run, suite)
    where persona_id in (from chosen_personas) or not exists (from chosen_personas)
    group by side, item_id
),

-- Judges are shown the lore that a question calls up, as part of the card, and the logged replies
-- before a replayed turn.
contexts as (
    select
        item_id,
        count(distinct coalesce(lore, '')) > 1 as other_lore,
        count(distinct if(logged, text, '')) > 1 as other_log
    from responses
    join sides using (run, suite, model)
    where fixed and (text is not null or logged)
    group by item_id, round
),

contrasts as (
    select item_id, bool_or(other_lore) as other_lore, bool_or(other_log) as other_log
    from contexts
    group by item_id
),

items_of_both as (
    select
        item_id,
        arg_min(asked.persona_id, side) as persona_id,
        arg_min(task, side) as task,
        arg_min(unit, side) as unit,
        arg_min(pair, side) as pair,
        bool_or(side = 'baseline' and had) as in_baseline,
        bool_or(side = 'candidate' and had) as in_candidate,
        count(distinct lines) = 1 as same_lines,
        count(distinct card) = 1 and not coalesce(bool_or(other_lore), false) as same_card,
        count(*) = 2 and count(distinct asked.persona_id) = 1 and (same_lines or not same_card)
            and min(task) not in (from changed_tasks)
            and not coalesce(bool_or(other_log), false) as alike
    from asked
    left join contrasts using (item_id)
    group by item_id
)

select *, alike and in_baseline and in_candidate as shared
from items_of_both
