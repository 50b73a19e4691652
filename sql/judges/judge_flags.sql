-- One row per suite, judge and reason to doubt its scores.
--
-- - run, suite, judge
-- - kind: The failed check of `judge_checks`, `repeat` for drift, or `own_replies` for
--   self-preference.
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
order by suite, judge, kind
