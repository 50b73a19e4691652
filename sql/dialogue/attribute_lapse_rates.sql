-- One row per suite, model, attribute, value and kind of lapse.
--
-- - run, suite, model, attribute
-- - value: The attribute's value. Null for the conversations that lack it.
-- - kind: The kind of lapse, or the id of a rule. Null for a lapse of any kind.
-- - lapses (bigint): The replies with such a lapse.
-- - replies (bigint): The replies that were examined for it.
-- - rate (double): `lapses` over `replies`.
-- - ci_low, ci_high
-- - conversations (bigint): The conversations that those replies are in, which are the interval's
--   units.
--
-- Empty without `conversation_attributes`.
with replies as (
    select run, suite, model, item_id, kind, bool_or(lapsed) as lapsed
    from lapse_checks
    semi join attributes using (run, suite)
    group by run, suite, model, item_id, round, grouping sets ((kind), ())
),

units as (
    select
        (run, suite, model, attribute, value, kind) as key,
        count(*) filter (lapsed) as hits,
        count(*) as n
    from replies
    join attributes using (run, suite)
    left join conversation_attributes using (run, suite, model, item_id, attribute)
    left join item_units using (run, suite, item_id)
    where skipped is null
    group by run, suite, model, attribute, value, kind, coalesce(unit, item_id)
)

select
    key[1] as run, key[2] as suite, key[3] as model, key[4] as attribute, key[5] as value,
    key[6] as kind,
    hits as lapses,
    n as replies,
    rate, ci_low, ci_high,
    units as conversations
from clustered_rates('units')
order by suite, model, attribute, value, kind nulls first
