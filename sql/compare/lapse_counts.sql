-- One row per kind of lapse, persona and stratum, with the lapses in each of its conversations, in
-- the replies that were examined on both sides. So a conversation is as long on one as on the other.
-- Conversations are shuffled within a stratum, of which a persona has one.
--
-- The `pooled` rows have the same lapses for the test over all personas, where those who share a
-- scene are one. A stock phrase is found in many conversations at once or in none, so it has only a
-- pooled row, whose units are the phrases.
with examined as (
    select kind, item_id, round
    from lapse_checks
    join sides using (run, suite, model)
    group by kind, item_id, round
    having count(distinct side) = 2
),

usable as (
    select
        kind, item_id, round, persona_id,
        -- In a suite with no scores, judges still look for rules and its own kinds.
        (graded or (select max(judges) = 0 from suites semi join sides using (run, suite)))
            and not (baseline_lost or candidate_lost) as judged
    from examined
    join pairs using (item_id, round)
    where kind not in (from changed_rules) and (judged or kind not in (from judged_kinds))
),

found as (
    select side, kind, item_id, round, lower(min(quote)) as quote
    from compared_lapses
    join sides using (run, suite, model)
    join usable using (kind, item_id, round)
    where source = 'check' or (judged and source not in (from left_out_judges))
    group by side, kind, item_id, round
),

scenes as (
    select item_id, unit, min(persona_id) over (partition by unit) as troupe, '' as stratum
    from shared_items
),

counted as (
    select
        kind, persona_id, troupe, stratum, unit,
        count(distinct (item_id, round)) as replies,
        count(*) filter (where side = 'baseline') as baseline,
        count(*) filter (where side = 'candidate') as candidate
    from usable
    join scenes using (item_id)
    left join found using (kind, item_id, round)
    group by kind, persona_id, troupe, stratum, unit
),

units as (
    select kind, false as pooled, persona_id, stratum, unit, replies, baseline, candidate
    from counted
    where kind <> 'stock_phrase'
    union all
    select kind, true, troupe, stratum, unit, replies, baseline, candidate
    from counted
    where kind <> 'stock_phrase'
    union all
    select kind, true, '', '', '', replies, 0, 0
    from counted
    where kind = 'stock_phrase'
    union all
    select kind, true, '', '', quote, 0, (side = 'baseline')::int, (side = 'candidate')::int
    from found
    where kind = 'stock_phrase'
)

select
    kind, pooled, persona_id, stratum,
    sum(replies)::bigint as replies,
    list(baseline::bigint order by unit) as baseline,
    list(candidate::bigint order by unit) as candidate
from (
    select
        kind, pooled, persona_id, stratum, unit,
        sum(replies) as replies, sum(baseline) as baseline, sum(candidate) as candidate
    from units
    group by kind, pooled, persona_id, stratum, unit
)
group by kind, pooled, persona_id, stratum
order by kind, pooled, persona_id, stratum
