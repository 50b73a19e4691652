-- One row: how many snapshots a year share the year's false alarms. It is the last year's pace,
-- taken over four weeks at the least, and never under one a week.
select
    greatest(
        52,
        (count(distinct snapshot) - 1) * 364
            / greatest(28, epoch(max(started) - min(started)) / 86400)
    ) as looks
from snapshots
where started >= (select max(started) from snapshots) - interval 364 days
