-- One row per kind of lapse that was looked for in the candidate's replies, shared or not, with
-- the first one found. `unexamined` counts its other replies, and `unusable` the findings on it
-- of any kind that failed or lacked a true quote. `no_calls` marks a rule on tool calls, where no
-- call of any tool was seen.
with examined as (
    select kind, count(*) as replies, count(*) filter (where lapsed) as lapses
    from lapse_checks
    join sides using (run, suite, model)
    semi join replies using (side, item_id, round)
    where side = 'candidate'
    group by kind
),

earliest as (
    select kind, persona_id, item_id, round, quote, omission
    from lapses
    join sides using (run, suite, model)
    semi join replies using (side, item_id, round)
    where side = 'candidate'
    qualify row_number() over (partition by kind order by round, item_id, source) = 1
),

-- A rule may hold for some personas only, and trials of memory are examined for their own kinds.
totals as (
    select kind, count(*) as answered
    from examined
    cross join (from responses join sides using (run, suite, model)) as said
    left join (select run, suite, rule as kind, personas from rules) using (run, suite, kind)
    semi join (from replies where answered) as usable using (side, item_id, round)
    where side = 'candidate'
        and coalesce(move, '') not in ('memory_tell', 'memory_ask', 'memory_stranger')
        and (personas is null or list_contains(from_json(personas, '["text"]'), said.persona_id))
    group by kind
),

failures as (
    select coalesce(sum(n), 0)::bigint as unusable
    from status_counts
    join sides using (run, suite, model)
    where side = 'candidate' and stage = 'lapses'
)

select
    kind, lapses, replies, persona_id, item_id, round, quote, omission,
    greatest(0, answered - replies) as unexamined,
    unusable,
    kind in (select rule from rules semi join sides using (run, suite) where never_calls is not null)
        and not exists (
            from tool_calls join sides using (run, suite, model)
            where side = 'candidate' and not logged
        ) as no_calls
from examined
left join totals using (kind)
cross join failures
left join earliest using (kind)
order by kind
