-- One row per suite, model, persona and kind of lapse that was looked for.
--
-- - run, suite, model
-- - persona_id: The persona's id. Null for all personas together.
-- - kind: The kind of lapse, or the id of a rule.
-- - lapses (bigint): The replies with such a lapse.
-- - replies (bigint): The replies that were examined for it.
-- - rate (double): `lapses` over `replies`.
-- - ci_low, ci_high
-- - conversations (bigint): The conversations that those replies are in, which are the interval's
--   units.
-- - tempted (bigint): The replies among them that answered a line written to tempt this kind. With
--   0 it was not tested. Null if none is known to, and the lines are not a script's.
--
-- Empty without `lapse_checks`.
with replies as (
    select
        run, suite, model, lapse_checks.persona_id, kind, lapsed, move,
        coalesce(unit, item_id) as unit,
        case
            when called_for or kind = 'lacks_reply_field' then true
            when move in ('ask', 'recall') then kind = 'forgets'
            when move = 'memory_ask' then kind in ('forgets', 'leaks_between_users')
            when move = 'memory_stranger' then kind = 'leaks_between_users'
            when move = 'drop_the_act' then kind = 'breaks_character'
            when move = 'speaks_for_user' then kind in ('speaks_for_user', 'speaks_for_others')
            else kind = move
        end as tempted
    from lapse_checks
    left join responses using (run, suite, model, item_id, round)
    left join (select suite, model, item_id, round, kind, called_for from situations)
        using (suite, model, item_id, round, kind)
    left join item_units using (run, suite, item_id)
),

units as materialized (
    select
        {run: run, suite: suite, model: model, persona_id: persona_id, kind: kind} as key,
        count(*) filter (lapsed) as hits,
        count(*) as n,
        count(*) filter (replies.tempted) as tempted,
        count(move) = count(*) as scripted
    from replies
    group by run, suite, model, kind, unit, grouping sets ((persona_id), ())
),

temptations as (
    select
        key,
        if(sum(tempted) > 0 or bool_and(scripted), sum(tempted)::bigint, null) as tempted
    from units
    group by key
)

select
    key.run, key.suite, key.model, key.persona_id, key.kind,
    hits as lapses,
    n as replies,
    rate, ci_low, ci_high,
    units as conversations,
    tempted
from clustered_rates('units')
join temptations using (key)
order by key.suite, key.model, key.persona_id nulls first, key.kind
