-- One row per pair of sides, list and conversation among that list's first $most. The sides are
-- numbers here, and `one` is the lower. The lists are `falls` and `gains`, from `one` to `other`,
-- and `lost`. `change` is the mean difference over the rounds that both sides have a score for, so a
-- lost reply is no fall. Lapses that were `added` and `dropped` order the rest, and break ties.
with planned as (
    select distinct item_id, round, fixed
    from replies
    semi join (from shared_items where alike) using (item_id)
    where fixed or $same_user
),

-- As in the gate, a fixed question that a recording leaves out is a reply that its side lost.
rounds as materialized (
    select side::int as side, item_id, round, score, graded, coalesce(lost, true) as lost
    from planned
    cross join sides
    anti join others_logs using (side, item_id)
    left join replies using (side, item_id, round, fixed)
    where fixed or lost is not null
),

scored as (
    select
        one.side as one, other.side as other, item_id,
        avg(one.score) filter (where other.score is not null) as before,
        avg(other.score) filter (where one.score is not null) as after,
        count(*) filter (where one.lost and not other.lost) as lost_before,
        count(*) filter (where other.lost and not one.lost) as lost_after
    from rounds as one
    join rounds as other using (item_id, round)
    where one.side < other.side
    group by one.side, other.side, item_id
),

found as (
    select side::int as side, item_id, round, kind, bool_or(source = 'check') as checked
    from compared_lapses
    join sides using (run, suite, model)
    where kind not in (from changed_rules) and source not in (from left_out_judges)
    group by side, item_id, round, kind
),

-- A lapse that one side has, where another was examined for it and has none.
alone as (
    select found.side as has, sides.side::int as lacks, item_id, count(*) as n
    from found
    join lapse_checks using (item_id, round, kind)
    join sides using (run, suite, model)
    join rounds as own using (item_id, round)
    join rounds as its using (item_id, round)
    where own.side = found.side and its.side = sides.side::int
        and (checked or (own.graded and its.graded and not (own.lost or its.lost)))
        and (its.side, item_id, round, kind) not in (select (side, item_id, round, kind) from found)
    group by has, lacks, item_id
),

changed as (
    select
        scored.*,
        coalesce(round(after - before, 9), 0) as change,
        coalesce(new.n, 0) as added,
        coalesce(old.n, 0) as dropped
    from scored
    left join alone as new on (new.has, new.lacks, new.item_id) = (other, one, scored.item_id)
    left join alone as old on (old.has, old.lacks, old.item_id) = (one, other, scored.item_id)
),

-- A conversation that swapped one lapse for another is both a fall and a gain.
listed as (
    select *, 'falls' as list, -change as size, added - dropped as tie
    from changed
    where change < 0 or (change = 0 and added >= greatest(dropped, 1))
    union all
    select *, 'gains', change, dropped - added
    from changed
    where change > 0 or (change = 0 and dropped >= greatest(added, 1))
    union all
    select *, 'lost', lost_before + lost_after, 0
    from changed
    where lost_before + lost_after > 0
)

select
    one, other, list, item_id, before, after, added, dropped, lost_before, lost_after,
    row_number() over (same_list order by size desc, tie desc, item_id) as place,
    count(*) over same_list as total
from listed
window same_list as (partition by one, other, list)
qualify place <= $most
order by one, other, list, place
