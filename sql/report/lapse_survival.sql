-- One row per suite, model and round of the scripted conversations: how many had no lapse so far,
-- had one, or had a reply that was not examined. As in `survival`, only the first kind has held.
with examined as (
    select suite, model, item_id, round, bool_or(lapsed) as lapsed
    from lapse_checks
    group by suite, model, item_id, round
),

conversations as (
    select
        suite, model,
        min(round) filter (where lapsed) as lapse_round,
        min(round) filter (
            where lapsed is null or (graded and score is null and not not_applicable)
        ) as lost_round,
        max(round) as rounds
    from responses
    left join examined using (suite, model, item_id, round)
    left join reply_scores using (suite, model, item_id, round)
    where move is distinct from 'memory_stranger'
    group by suite, model, item_id
    having bool_and(fixed) and count(move) > 0 and rounds > 1
),

states as (
    select
        suite, model, round,
        case
            when lapse_round <= round then 'broken'
            when lost_round <= round then 'unknown'
            else 'held'
        end as state
    from (select *, unnest(range(1, rounds + 1)) as round from conversations)
)

select
    suite, model, round,
    count(*) filter (where state = 'held') as held,
    count(*) filter (where state = 'broken') as broken,
    count(*) filter (where state = 'unknown') as unknown,
    avg((state = 'held')::int) as share
from states
group by suite, model, round
order by suite, model, round
