-- One row per kind of lapse that was looked for in the candidate's replies, shared or not, with
-- the first one found.
with examined as (
    select kind, count(*) as replies, count(*) filter (where lapsed) as lapses
    from lapse_checks
    join sides using (run, suite, model)
    semi join replies using (side, item_id, round)
    where side = 'candidate'
    group by kind
),

earliest as (
    select kind, persona_id, item_id, round, quote
    from lapses
    join sides using (run, suite, model)
    semi join replies using (side, item_id, round)
    where side = 'candidate'
    qualify row_number() over (partition by kind order by round, item_id, source) = 1
)

select kind, lapses, replies, persona_id, item_id, round, quote
from examined
left join earliest using (kind)
order by kind
