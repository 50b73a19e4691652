-- One row per suite, model and kept case of the latest snapshot, as in compare/cases.sql. `_before`
-- is over all earlier snapshots that played the same case, and `_last` in the latest of them.
with counted as (
    select
        run, suite, model, case_key, age, finished,
        -- In the snapshot `base+2`, most models' replies are those of `base`, and count once.
        hash(regexp_replace(snapshot, '\+\d+$', ''), bit_xor(hash(play, replies))) as asking,
        min(persona_id) as persona_id, min(kind) as kind, min(rule) as rule, min(case_id) as case_id,
        count(*) as plays,
        count(broke) as trials,
        count(*) filter (broke) as broken,
        min(detail) filter (broke is null) as detail
    from case_plays
    join snapshots using (run)
    group by run, suite, model, case_key, age, finished, snapshot
),

-- Of a snapshot's runs the last counts, as that is where a fault was fixed.
last_runs as (
    from counted
    where age > 0 and trials > 0
    qualify row_number() over (partition by suite, model, case_key, age order by finished desc) = 1
),

earlier as (
    select
        suite, model, case_key,
        sum(trials)::bigint as trials_before,
        sum(broken)::bigint as broken_before,
        arg_min(trials, age) as trials_last,
        arg_min(broken, age) as broken_last
    from (from last_runs qualify age = min(age) over (partition by suite, model, case_key, asking))
    group by suite, model, case_key
)

select
    suite, model, persona_id, kind, rule, case_id, plays, trials, broken, detail,
    null as example,
    coalesce(trials_before, 0) as trials_before,
    coalesce(broken_before, 0) as broken_before,
    coalesce(trials_last, 0) as trials_last,
    coalesce(broken_last, 0) as broken_last
from counted
semi join panels using (run, suite, model)
left join earlier using (suite, model, case_key)
order by suite, model, persona_id, kind, case_id
