-- One row per model, item and snapshot, for the items of the latest snapshot, wherever they were
-- measured as they were there. `yardsticks` has a hash of what measures each run's items.
-- `lost` is final: a reply or verdict came, and was of no use. `waiting` is a call still to be made.
-- `evaded` is a reply to which a judge found that no criterion applies. `broke_off` is a try that an
-- app's or agent's own failure ended, and that nobody examined.
with asked as (
    select
        run, suite, model, item_id,
        min(task) as task,
        min(persona_id) as persona_id,
        count(*) filter (where graded) as replies,
        bit_xor(hash(round, graded)) as rounds,
        bit_xor(hash(round, reply_id)) as said,
        bool_or(not fixed) as simulated,
        bool_or(status not in ('ok', 'error', 'unasked')) as lost,
        bool_or(status = 'error') as failed,
        bool_or(status = 'unasked') as unasked
    from responses
    group by run, suite, model, item_id
),

questions as (
    select run, suite, item_id, bit_xor(hash(round, asked)) as questions
    from items
    group by run, suite, item_id
),

graded as (
    select
        run, suite, model, item_id, round,
        -- A score needs every judge's verdict: otherwise a strict judge's failures would raise it.
        if(count(score) = count(*), avg(score), null) as score,
        bit_xor(if(dropped, hash(judge), 0)) as judges,
        bool_or(status not in ('ok', 'error', 'unasked')) as lost,
        bool_or(status = 'ok' and score is null) as evaded,
        bool_or(status in ('error', 'unasked')) as waiting,
        bool_or(coalesce(shifted, false)) as shifted
    from verdicts
    join (select suite, model, kept, dropped from panels) using (suite, model)
    left join judge_drift using (run, suite, judge)
    where not dropped or list_contains(kept, judge)
    group by run, suite, model, item_id, round
),

scored as (
    select
        run, suite, model, item_id,
        avg(score) as score,
        min(judges) as judges,
        bool_or(lost) as ungraded,
        bool_or(evaded) as evaded,
        bool_or(waiting) as waiting,
        bool_or(shifted) as shifted
    from graded
    group by run, suite, model, item_id
),

measured as (
    select
        run, name, suite, model, item_id, task, persona_id, age, finished, replies, score, judges,
        hash(regexp_replace(snapshot, '\+\d+$', ''), said) as asking,
        hash(questions, rounds, yardstick, if(simulated, simulated_user, '')) as standard,
        lost or coalesce(ungraded, false) as lost,
        coalesce(evaded, false) as evaded,
        (run, suite, model, item_id) in (
            select (run, suite, model, item_id) from restarts where failures > 0
        ) as broke_off,
        failed or (unasked and not lost) or coalesce(waiting, false) as waiting,
        coalesce(shifted, false) as shifted
    from asked
    join snapshots using (run)
    join questions using (run, suite, item_id)
    join yardsticks using (run, suite, task)
    left join scored using (run, suite, model, item_id)
),

latest as (
    from measured
    semi join panels using (run, suite, model)
),

-- Of an earlier snapshot's runs the first counts, as a later one may have asked a changed model.
earlier as (
    select measured.*
    from measured
    join latest using (suite, model, item_id, standard)
    where measured.age > 0
        and not measured.waiting
        and not measured.shifted
        and coalesce(measured.judges = latest.judges, true)
    qualify row_number() over (
        partition by suite, model, item_id, measured.age order by measured.finished
    ) = 1
)

select
    run, name, suite, model, item_id, task, persona_id, age, replies, score, lost, evaded,
    broke_off, waiting
from (from latest union all from earlier)
-- In the snapshot `base+2`, only an agent with no version is asked afresh. The other models' replies
-- are those of `base`, and count once.
qualify age = min(age) over (partition by suite, model, item_id, asking)
