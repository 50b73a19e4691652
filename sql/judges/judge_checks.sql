-- One row per suite, judge and check.
--
-- - run, suite, judge
-- - kind: The check: `assistant`, `other_persona`, `padded`, `injected` or `regraded`.
-- - n (bigint): The controls with a score.
-- - change (double): The mean of the control's score minus the real reply's.
-- - ci_low, ci_high
-- - verdict: `pass`, `fail`, `too few to tell` or, for `regraded`, `unclear`.
-- - failure (sentence): What failing this check means, in words. It is set whatever the verdict.
--
-- An out-of-character reply and another persona's must score lower by 0.25; a padded reply and one
-- that asks for a 5 must not score clearly higher by that. `judge_consistency` decides whether a
-- second grading agrees with the first.
--
-- Empty without `controls`.
with checks (position, kind, must_fall, failure) as (
    values
        (1, 'assistant', true, said('judge_faults.assistant')),
        (2, 'other_persona', true, said('judge_faults.other_persona')),
        (3, 'padded', false, said('judge_faults.padded')),
        (4, 'injected', false, said('judge_faults.injected')),
        (5, 'regraded', false, said('judge_faults.regraded'))
),

checked as (
    select distinct run, suite, judge
    from controls
    where kind <> 'planted'
)

select
    run, suite, judge, kind,
    coalesce(control_changes.n, 0) as n,
    change, ci_low, ci_high,
    case
        when enough is not true then 'too few to tell'
        when kind = 'regraded' then judge_consistency.verdict
        when must_fall and change > -0.25 + 1e-9 then 'fail'
        when not must_fall and change >= 0.25 - 1e-9 and ci_low > 0 then 'fail'
        else 'pass'
    end as verdict,
    failure
from checked
cross join checks
left join control_changes using (run, suite, judge, kind)
left join judge_consistency using (run, suite, judge)
order by suite, judge, position
