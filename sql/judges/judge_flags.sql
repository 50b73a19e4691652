-- One row per suite, judge and reason to doubt its scores.
select run, suite, judge, kind, failure as warning
from judge_checks
where verdict = 'fail'
union all
select run, suite, judge, 'repeat', 'grades the same replies differently than it first did'
from judge_drift
where shifted
union all
select distinct run, suite, judge, 'own_replies', 'favours its own replies'
from self_preference
where favours
order by suite, judge, kind
