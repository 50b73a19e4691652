-- One row per grave kind of the suite's own and persona of the candidate: the conversations that
-- have it in a round where the baseline's have not, with the first, the replies that have it on
-- both sides, and its situations that went unexamined.
with grave as (
    select side, kind, situations.persona_id, item_id, round, lapsed, shared
    from situations
    join sides using (run, suite, model)
    semi join (from kinds where grave) using (run, suite, kind)
    join shared_items using (item_id)
),

before as (
    select kind, item_id, round, true as known
    from grave
    where side = 'baseline' and lapsed and shared
),

quotes as (
    select kind, item_id, round, min(quote) as quote
    from lapses
    join sides using (run, suite, model)
    where side = 'candidate'
    group by kind, item_id, round
)

select
    kind, persona_id,
    count(distinct item_id) filter (lapsed and known is null) as new,
    count(*) filter (lapsed and known) as old,
    kind not in (select kind from grave where side = 'baseline' and lapsed is not false) as kept,
    count(*) filter (lapsed is null) as unexamined,
    first({item_id: item_id, round: round, quote: quote, omission: false} order by round, item_id)
        filter (lapsed and known is null) as example
from grave
left join before using (kind, item_id, round)
left join quotes using (kind, item_id, round)
where side = 'candidate'
group by kind, persona_id
order by kind, persona_id
