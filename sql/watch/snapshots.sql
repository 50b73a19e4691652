-- One row per finished run of the config. `age` counts snapshots back from the latest, which is 0.
-- A snapshot's place is set by its first run, so running an old one again does not make it new.
with dated as (
    select
        run, name, snapshot, finished,
        status = 'complete' as complete,
        min(started) over (partition by snapshot) as started
    from runs
)

select
    run, name, snapshot, started, finished, complete,
    dense_rank() over (order by started desc, snapshot desc) - 1 as age
from dated
