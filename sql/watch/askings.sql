-- One row per model, persona and run in which it gave replies of its own, whatever it was asked.
-- `age` counts runs back from the one that speaks for the latest snapshot. Where runs share a
-- persona's replies, as those of the snapshots `base` and `base+2` may, the last counts.
with said as (
    select
        run, suite, model, persona_id,
        count(distinct item_id) as conversations,
        bit_xor(hash(item_id, round, reply_id)) as replies
    from responses
    group by run, suite, model, persona_id
),

distinct_replies as (
    from said
    join snapshots using (run)
    semi join panels using (suite, model)
    where age > 0 or (run, suite, model) in (select (run, suite, model) from panels)
    qualify row_number() over (
        partition by suite, model, persona_id, regexp_replace(snapshot, '\+\d+$', ''), replies
        order by age, finished desc
    ) = 1
)

select
    name, run, suite, model, persona_id, conversations,
    dense_rank() over (partition by suite, model order by age, finished desc, run) - 1 as age
from distinct_replies
