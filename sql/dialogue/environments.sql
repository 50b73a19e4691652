-- One row per suite and environment.
--
-- - run, suite
-- - environment: The environment's name.
-- - category: Its category in the suite.
-- - personas (bigint): The personas that it was picked for.
-- - questions (bigint): The questions that are set in it.
with picks as (
    select run, suite, environment, count(*) as personas
    from environments_rows
    where status = 'ok'
    group by run, suite, environment
),

uses as (
    select run, suite, environment, count(*) as questions
    from items
    where round = 1 and environment is not null
    group by run, suite, environment
)

select
    run, suite, environment, category,
    coalesce(personas, 0) as personas,
    coalesce(questions, 0) as questions
from picks
full join uses using (run, suite, environment)
left join environment_pool using (run, suite, environment)
order by suite, questions desc, environment
