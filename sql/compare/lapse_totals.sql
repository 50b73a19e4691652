-- One row per kind of lapse that either side has: the replies with it, paired or not.
select
    kind,
    count(distinct (item_id, round)) filter (where side = 'baseline') as baseline,
    count(distinct (item_id, round)) filter (where side = 'candidate') as candidate
from compared_lapses
join sides using (run, suite, model)
semi join shared_items using (item_id)
where source not in (from left_out_judges)
group by kind
order by kind
