-- One row per side and lapse that is unmarked or marked wrong, among the conversations in
-- `contestants`, whose sides are compared within each `contest`.
--
-- Every side has its share of false findings, so to take them from one alone would make it look
-- better. A persona's lapses of a kind are `uneven` if one side has some marked wrong while another
-- has some that nobody has read. Those count as they were found. A lapse that every side has, in
-- the very same reply, tilts nothing.
with sizes as (
    select contest, count(distinct side) as sides
    from contestants
    group by contest
),

found as (
    select
        contest, side, found_lapses.*,
        mark is not null as wrong,
        count(distinct side) over (partition by contest, lapse_id) < sides as tilts
    from found_lapses
    join contestants using (run, suite, model, item_id)
    join sizes using (contest)
    left join marked_lapses using (run, suite, model, item_id, round, lapse_id)
    where coalesce(mark, 'wrong') = 'wrong'
        and exists (from marked_lapses where mark = 'wrong')
),

cells as (
    select contest, kind, persona_id
    from found
    where tilts
    group by contest, kind, persona_id
    having bool_or(wrong) and bool_or(not wrong) and count(distinct side) > 1
)

select found.*, tilts and cells.kind is not null as uneven
from found
left join cells using (contest, kind, persona_id)
