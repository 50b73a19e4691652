-- One row per suite, judge and reason to doubt its scores.
--
-- - run, suite, judge
-- - kind: The failed check of `judge_checks`, `repeat` for drift, `own_replies` for
--   self-preference, or `blind` or `false_alarms` from `kind_checks`.
-- - warning (sentence): What the judge does wrong, in words.
select run, suite, judge, kind, failure as warning
from judge_checks
where verdict = 'fail'
union all
select run, suite, judge, 'repeat', said('judge_faults.repeat')
from judge_drift
where shifted
union all
select distinct run, suite, judge, 'own_replies', said('judge_faults.own_replies')
from self_preference
where favours
union all
select distinct run, suite, judge, 'blind', said('judge_faults.blind')
from kind_checks
where blind
union all
select run, suite, judge, 'false_alarms', said('judge_faults.false_alarms')
from kind_checks
group by run, suite, judge
having sum(false_alarms) > 0.25 * sum(sound)
order by suite, judge, kind
