-- One row per kind of lapse and persona that the candidate was examined for, over all replies,
-- whether or not the other side has them: the conversations in which each side has it, and the
-- candidate's earliest. `baseline` is null if nobody looked there for the same thing.
with examined as (
    select side, kind, lapse_checks.persona_id, count(*) as replies
    from lapse_checks
    join sides using (run, suite, model)
    semi join shared_items using (item_id)
    where side = 'candidate' or kind not in (from changed_rules)
    group by side, kind, lapse_checks.persona_id
),

found as (
    select
        side, kind, lapses.persona_id,
        count(distinct unit) as conversations,
        count(distinct (item_id, round)) as lapses,
        first(
            {item_id: item_id, round: round, quote: quote, omission: omission}
            order by wrong, round, item_id, source
        ) as example
    from compared_lapses as lapses
    join sides using (run, suite, model)
    join shared_items using (item_id)
    where source not in (from left_out_judges)
    group by side, kind, lapses.persona_id
),

seen as (
    select
        side, kind, persona_id, replies, example,
        coalesce(conversations, 0) as conversations,
        coalesce(lapses, 0) as lapses
    from examined
    left join found using (side, kind, persona_id)
)

select
    kind, persona_id,
    before.conversations as baseline,
    after.conversations as candidate,
    persona_id not in (select persona_id from shared_items where in_baseline) as new,
    after.lapses, after.replies, after.example
from (from seen where side = 'candidate') as after
left join (from seen where side = 'baseline') as before using (kind, persona_id)
order by kind, persona_id
