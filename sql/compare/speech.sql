-- One row per run, suite, model and persona of `silent_replies`: how many say nothing, and where
-- the first such is. It is `mute` if most do, which is null where the words are gone.
select
    run, suite, model, persona_id,
    count(*) as replies,
    count(*) filter (said.silent) as silent,
    if(count(said.silent) = count(*), avg(said.silent::int) > 0.5, null) as mute,
    min({round: round, item_id: item_id}) filter (said.silent) as example
from silent_replies as said
group by run, suite, model, persona_id
order by run, suite, model, persona_id
