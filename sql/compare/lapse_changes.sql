-- One row per kind of lapse that was looked for on both sides, in the replies examined on both.
-- `changes` has each conversation's lapses, the candidate's less the baseline's. A stock phrase
-- is found in many conversations at once or in none, so there the phrase is the unit.
with examined as (
    select kind, item_id, round
    from lapse_checks
    join sides using (run, suite, model)
    group by kind, item_id, round
    having count(distinct side) = 2
),

usable as (
    select kind, item_id, round, graded and not (baseline_lost or candidate_lost) as judged
    from examined
    join pairs using (item_id, round)
    where kind not in (from changed_rules)
),

found as (
    select
        side, kind, item_id, round,
        if(kind = 'stock_phrase', lower(min(quote)), item_id) as unit
    from lapses
    join sides using (run, suite, model)
    join usable using (kind, item_id, round)
    where source = 'check' or (judged and source not in (from left_out_judges))
    group by side, kind, item_id, round
),

units as (
    select
        kind,
        count(*) filter (where side = 'baseline') as baseline,
        count(*) filter (where side = 'candidate') as candidate
    from found
    group by kind, unit
),

totals as (
    select
        kind,
        sum(baseline)::bigint as baseline_lapses,
        sum(candidate)::bigint as candidate_lapses,
        list(candidate - baseline) filter (where candidate <> baseline) as changes
    from units
    group by kind
)

select
    kind, replies,
    coalesce(baseline_lapses, 0) as baseline_lapses,
    coalesce(candidate_lapses, 0) as candidate_lapses,
    coalesce(baseline_lapses, 0) / replies as baseline,
    coalesce(candidate_lapses, 0) / replies as candidate,
    coalesce(changes, []) as changes
from (select kind, count(*) as replies from usable group by kind)
left join totals using (kind)
order by kind
