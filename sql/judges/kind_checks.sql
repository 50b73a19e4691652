-- One row per suite, judge and kind of the suite's own that has `controls`: what the judge made of
-- those planted replies.
--
-- - run, suite, judge
-- - kind: The kind of lapse.
-- - lapses (bigint): The planted replies with that lapse that got a verdict.
-- - found (bigint): Those in which the judge found it.
-- - sound (bigint): The planted replies without it that got a verdict.
-- - false_alarms (bigint): Those in which the judge found it all the same.
-- - blind (bool): It found none of this kind, or under three quarters of all kinds together. Then a
--   reply in which it found nothing does not count as examined for this kind.
--
-- Empty without `controls`.
with counts as (
    select
        run, suite, judge, task as kind,
        count(score) filter (base = 1) as lapses,
        count(*) filter (base = 1 and score = 1) as found,
        count(score) filter (base = 0) as sound,
        count(*) filter (base = 0 and score = 1) as false_alarms
    from controls
    where kind = 'planted'
    group by run, suite, judge, task
)

select
    *,
    (lapses > 0 and found = 0) or sum(found) over whole < 0.75 * sum(lapses) over whole as blind
from counts
window whole as (partition by run, suite, judge)
order by suite, judge, kind
