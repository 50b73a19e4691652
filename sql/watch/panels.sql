-- One row per suite and model of the latest snapshot: the run that speaks for it, and its judges.
-- Flagged judges are `dropped` if that leaves any. Otherwise all are kept and the panel is not
-- `sound`, and `drift` is the most that their own change could have lowered a score.
with latest as (
    select run, suite, model
    from (select distinct run, suite, model from responses)
    join snapshots using (run)
    where age = 0
    qualify row_number() over (partition by suite, model order by finished desc) = 1
),

judges as (
    select
        run, suite, judge,
        (run, suite, judge) in (select (run, suite, judge) from judge_flags) as flagged,
        (run, suite, judge) in (
            select (run, suite, judge) from judge_checks
            where kind = 'assistant' and verdict in ('pass', 'fail')
        ) as checked,
        if(shifted, greatest(0, -ci_low), 0) as drift
    from (select distinct run, suite, judge from verdicts semi join latest using (run))
    left join judge_drift using (run, suite, judge)
)

select
    run, suite, model,
    count(judge) > 0 as judged,
    coalesce(bool_or(not flagged), true) as sound,
    coalesce(list(judge order by judge) filter (where not flagged), list(judge order by judge))
        as kept,
    sound and coalesce(bool_or(flagged), false) as dropped,
    coalesce(list(judge order by judge) filter (where not checked), []) as unchecked,
    if(sound, 0, avg(drift)) as drift
from latest
left join judges using (run, suite)
group by run, suite, model
