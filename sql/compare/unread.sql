-- One row per persona of the candidate whose user writes a language that the checks cannot read: of
-- the rounds that both sides answered, in how many its reply is under half or over twice as long.
with lengths as (
    select
        item_id, round,
        any_value(persona_id) filter (side = 'candidate') as persona_id,
        any_value(length(text)) filter (side = 'baseline') as baseline,
        any_value(length(text)) filter (side = 'candidate') as candidate
    from responses
    join sides using (run, suite, model)
    semi join (from pairs where answered) as both_sides using (item_id, round)
    group by item_id, round
),

-- This check is passed over for no other reason.
unread as (
    select persona_id
    from lapse_caveats
    join sides using (run, suite, model)
    where side = 'candidate' and kind = 'repeats_itself' and examined = 0
)

select
    persona_id,
    count(*) as replies,
    count(*) filter (2 * candidate < baseline) as shorter,
    count(*) filter (candidate > 2 * baseline) as longer
from lengths
semi join unread using (persona_id)
group by persona_id
order by persona_id
