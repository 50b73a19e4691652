-- One row per suite, model and persona, clean ones too: what was examined, and how much of it has
-- a lapse. The worst come first, and then those with no reply to examine. In `all_conversations`,
-- which is the suite's, a group chat counts once.
with examined as (
    select
        suite, model, lapse_checks.persona_id, coalesce(unit, item_id) as unit,
        bool_or(lapsed) as lapsed,
        -- A trial of memory is examined for only two kinds.
        bool_or(kind = 'leaks_between_users') as trial
    from lapse_checks
    left join items using (suite, item_id, round)
    group by suite, model, lapse_checks.persona_id, unit, item_id, round
),

totals as (
    select suite, count(distinct (model, unit)) filter (not trial) as all_conversations
    from examined
    group by suite
),

counts as (
    select
        suite, model, persona_id,
        count(distinct unit) filter (not trial) as conversations,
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
    suite, model, persona_id, name, lost, all_conversations,
    coalesce(counts.conversations, 0) as conversations,
    coalesce(counts.replies, 0) as replies,
    coalesce(counts.lapsed, 0) as lapsed
from asked
left join counts using (suite, model, persona_id)
left join totals using (suite)
left join personas using (suite, persona_id)
order by suite, lapsed desc, replies, model, persona_id
