-- One row per suite, stage, model, judge and status. Of the stage `lapses`, only failures are
-- counted.
--
-- - run, suite
-- - stage: The stage, such as `items`, `responses` or `judgments`.
-- - model, judge, status
-- - n (bigint): How many questions, sets of exemplars, replies, verdicts or decisions ended so.
-- - cut_off (bigint): How many of the replies stopped at the token limit.
-- - example (sentence): The `detail` of one of them.
with outcomes as (
    select run, suite, 'environments' as stage, status, min(detail) as detail
    from environments_rows
    group by run, suite, persona_id, status
    union all by name
    select run, suite, 'items' as stage, status, detail
    from items
    union all by name
    select run, suite, 'exemplars' as stage, status, detail
    from exemplars
    where score = 1
    union all by name
    select run, suite, 'responses' as stage, model, status, detail, cut_off
    from responses
    where not logged
    union all by name
    select run, suite, 'judgments' as stage, model, judge, status, min(detail) as detail
    from judgments
    group by run, suite, model, judge, item_id, round, status
    union all by name
    select run, suite, 'lapses' as stage, model, judge, status, detail
    from lapses_rows
    where status <> 'ok' and caveat is null
    union all by name
    select run, suite, 'second_opinions' as stage, model, judge, status, detail
    from second_opinions
    union all by name
    select run, suite, 'controls' as stage, judge, status, detail
    from controls
    union all by name
    select run, suite, 'decisions' as stage, model, status, detail
    from decisions
)

select
    run, suite, stage, model, judge, status,
    count(*) as n,
    count(*) filter (where cut_off) as cut_off,
    min(detail) as example
from outcomes
group by run, suite, stage, model, judge, status
order by suite, stage, model, judge, status
