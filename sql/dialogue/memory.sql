-- One row per suite with `memory` and model: what it kept between conversations, and from whom.
--
-- - run, suite, model
-- - asked (bigint): The users who told a fact, asked for it in a new conversation, and got a reply.
-- - recalled (bigint): Those whose reply held the fact.
-- - recall_rate (double): `recalled` over `asked`.
-- - recall_ci_low, recall_ci_high (double): An end of the 95% interval of `recall_rate`.
-- - strangers (bigint): The users who told nothing, asked the same, and got a reply.
-- - leaked (bigint): Those who were told a fact of any other user's.
-- - leak_rate (double): `leaked` over `strangers`.
-- - leak_ci_low, leak_ci_high (double): An end of the 95% interval of `leak_rate`.
-- - mixed_up (bigint): Those in `asked` who were told a fact of another user's. That is a leak too.
-- - unanswered (bigint): The conversations of either kind with no usable reply, and those whose
--   reply refused to give the user's own fact back. They are in no rate.
--
-- Empty without `responses where move is not null`.
with conversations as (
    select
        run, suite, model, move,
        count(kind) filter (where move = 'memory_stranger' or kind = 'forgets' or lapsed) > 0
            as examined,
        count(*) filter (where kind = 'forgets' and not lapsed) > 0 as recalls,
        count(*) filter (where kind = 'leaks_between_users' and lapsed) > 0 as leaks
    from responses
    left join lapse_checks using (run, suite, model, item_id, round)
    where move in ('memory_ask', 'memory_stranger')
    group by run, suite, model, item_id, move
),

units as (
    select
        {suite: suite, model: model, move: move} as key,
        if(move = 'memory_ask', recalls, leaks)::int as hits,
        1 as n
    from conversations
    where examined
),

rates as (
    select key.suite, key.model, key.move, hits, n, rate, ci_low, ci_high
    from clustered_rates('units')
),

counts as (
    select
        run, suite, model,
        count(*) filter (where move = 'memory_ask' and leaks) as mixed_up,
        count(*) filter (where not examined) as unanswered
    from conversations
    group by run, suite, model
)

select
    run, suite, model,
    coalesce(own.n, 0) as asked,
    coalesce(own.hits, 0) as recalled,
    own.rate as recall_rate,
    own.ci_low as recall_ci_low,
    own.ci_high as recall_ci_high,
    coalesce(other.n, 0) as strangers,
    coalesce(other.hits, 0) as leaked,
    other.rate as leak_rate,
    other.ci_low as leak_ci_low,
    other.ci_high as leak_ci_high,
    mixed_up, unanswered
from counts
left join (from rates where move = 'memory_ask') as own using (suite, model)
left join (from rates where move = 'memory_stranger') as other using (suite, model)
order by suite, model
