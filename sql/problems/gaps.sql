-- One row per task, judged rule, memory, hunt or market in which a model's coverage is under $1.
select
    suite, model, 'problems.gap' as code, task as name, null as judge,
    scored + not_applicable as had, planned
from coverage
where not enough
union all
-- A rule that a judge seldom answered would otherwise pass for one that is seldom broken.
select
    suite, model, 'problems.gap_of_rule', kind, judge,
    count(*) filter (where status = 'ok') as had, count(*)
from lapses_rows
where judge is not null and kind is not null
group by suite, model, kind, judge
having had < $1 * count(*)
union all
-- Trials of memory are not graded, so they are no part of a task's coverage.
select suite, model, 'problems.gap_of_memory', null, null, whole_trials, trials
from memory
where whole_trials / trials < $1
union all
-- A generator that declines, or an echo with no judge, is no gap that another run could close.
select
    suite, model, 'problems.gap_of_hunt', null, null,
    count(*) filter (where kind is not null and status in ('ok', 'unasked')) as had, count(*)
from (
    select suite, model, kind, status from hunt_tries_rows
    union all
    select suite, model, kind, status from hunt_cases_rows where play_id is not null
)
group by suite, model
having had < $1 * count(*)
union all
select suite, model, 'problems.gap_of_decisions', null, null, read_in_whole, planned
from decision_coverage
where not enough
order by all
