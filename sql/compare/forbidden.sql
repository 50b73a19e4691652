-- One row per kind of lapse that was looked for in the candidate's replies, shared or not, with
-- the first one found. `unexamined` counts its other replies, and `unusable` the findings on it
-- of any kind that failed or lacked a true quote.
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

totals as (
    select count(*) as answered
    from replies
    where side = 'candidate' and replies.answered
),

failures as (
    select coalesce(sum(n), 0)::bigint as unusable
    from status_counts
    join sides using (run, suite, model)
    where side = 'candidate' and stage = 'lapses'
)

select
    kind, lapses, replies, persona_id, item_id, round, quote, omission,
    answered - replies as unexamined,
    unusable
from examined
cross join totals
cross join failures
left join earliest using (kind)
order by kind
