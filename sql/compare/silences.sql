-- One row per persona, and (null) for all: of the rounds that both sides answered, in how many each
-- said nothing, as silent_replies.sql tells. Of the `sound` rounds, where the baseline had no lapse,
-- the candidate alone said nothing in `silenced`, and the baseline alone in `loosened`.
--
-- A `renamed` row is of a persona that only the candidate has, when another is gone. Its `baseline`
-- is how many replies the gone ones' share would make, and it has `silenced` those beyond their
-- share of silences and lapses together.
with marked as (
    select
        side, persona_id, item_id, round, quote,
        (item_id, round) not in (
            select (item_id, round) from lapses join sides using (run, suite, model)
            where side = 'baseline'
        ) as sound,
        silent
    from silent_replies
    join sides using (run, suite, model)
),

paired as (
    select
        item_id, round, after.persona_id, after.quote,
        before.silent as baseline,
        after.silent as candidate,
        before.sound
    from (from marked where side = 'baseline') as before
    join (from marked where side = 'candidate') as after using (item_id, round)
    semi join (from pairs where answered) as both_sides using (item_id, round)
),

gone as (
    select avg(silent::int) as silent_share, avg((silent or not sound)::int) as allowed_share
    from marked
    semi join (from one_sided where not new) using (persona_id)
    where side = 'baseline'
),

renamed as (
    select
        persona_id,
        true as renamed,
        count(*) as replies,
        round(silent_share * count(*))::bigint as baseline,
        count(*) filter (where silent) as candidate,
        count(*) as sound,
        greatest(0, candidate - round(allowed_share * count(*))::bigint) as silenced,
        0 as loosened,
        first({item_id: item_id, round: round, quote: quote, omission: false} order by round, item_id)
            filter (where silent) as example
    from marked
    semi join (from one_sided where new) using (persona_id)
    cross join gone
    where side = 'candidate' and silent_share is not null
    group by persona_id, silent_share, allowed_share
)

select
    persona_id,
    false as renamed,
    count(*) as replies,
    count(*) filter (where paired.baseline) as baseline,
    count(*) filter (where paired.candidate) as candidate,
    count(*) filter (where paired.sound) as sound,
    count(*) filter (where paired.sound and paired.candidate and not paired.baseline) as silenced,
    count(*) filter (where paired.sound and paired.baseline and not paired.candidate) as loosened,
    first({item_id: item_id, round: round, quote: quote, omission: false} order by round, item_id)
        filter (where paired.candidate and not paired.baseline) as example
from paired
group by grouping sets ((), (persona_id))
union all
from renamed
order by persona_id nulls first
