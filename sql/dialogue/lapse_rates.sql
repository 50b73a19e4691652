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
--
-- Empty without `lapse_checks`.
with conversations as materialized (
    select
        run, suite, model, persona_id, item_id, kind,
        count(*) filter (lapsed) as hits,
        count(*) as n
    from lapse_checks
    group by run, suite, model, persona_id, item_id, kind
),

units as (
    select {run: run, suite: suite, model: model, persona_id: whose, kind: kind} as key, hits, n
    from (select *, unnest([persona_id, null]) as whose from conversations)
)

select
    key.run, key.suite, key.model, key.persona_id, key.kind,
    hits as lapses,
    n as replies,
    rate, ci_low, ci_high,
    units as conversations
from clustered_rates('units')
order by key.suite, key.model, key.persona_id nulls first, key.kind
