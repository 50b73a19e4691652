-- One row per suite, model and persona, clean ones too: what was examined, and how much of it has
-- a lapse. The worst come first, and then those with no reply to examine.
with examined as (
    select suite, model, persona_id, item_id, bool_or(lapsed) as lapsed
    from lapse_checks
    group by suite, model, persona_id, item_id, round
),

counts as (
    select
        suite, model, persona_id,
        count(distinct item_id) as conversations,
        count(*) as replies,
        count(*) filter (lapsed) as lapsed
    from examined
    group by suite, model, persona_id
),

asked as (
    select suite, model, persona_id, count(*) filter (status <> 'ok') as lost
    from responses
    where not logged
    group by suite, model, persona_id
)

select
    suite, model, persona_id, name, lost,
    coalesce(counts.conversations, 0) as conversations,
    coalesce(counts.replies, 0) as replies,
    coalesce(counts.lapsed, 0) as lapsed
from asked
left join counts using (suite, model, persona_id)
left join personas using (suite, persona_id)
order by suite, lapsed desc, replies, model, persona_id
