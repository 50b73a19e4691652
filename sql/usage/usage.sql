-- One row per stage and model.
--
-- - run
-- - stage: The stage that made the calls.
-- - model: The name of the model that was called, whatever its role.
-- - calls (bigint): The calls that this run paid for, over all its attempts.
-- - input_tokens (bigint): Their input tokens, cached ones included. Null if a reply came without
--   usage.
-- - output_tokens (bigint): Their output tokens. Null if a reply came without usage.
-- - cost_usd (double): Their cost in US dollars. Null if the tokens or the price are unknown.
-- - reused_calls (bigint): The calls that were answered from the store.
-- - new_calls (bigint): The calls that the latest attempt paid for.
-- - cached_tokens (bigint): The input tokens that were read from the provider's prompt cache.
-- - lost_calls (bigint): The calls that timed out or broke off. The provider may have billed them,
--   but `cost_usd` does not include them.
-- - cache_write_tokens (bigint): The input tokens that were written to the provider's prompt cache.
-- - batch_calls (bigint): The paid calls that went through a batch API.
-- - known_cost_usd (double): What the calls with a known cost came to. The cost is at least that.
-- - lost_cost_usd (double): The most that `lost_calls` may have been billed. Null if a price or a
--   limit is unknown.
with priced as (
    select
        ledger.* replace (coalesce(cache_write_tokens, 0) as cache_write_tokens),
        (
            (input_tokens - cached_tokens - coalesce(cache_write_tokens, 0)) * prices.input
            + cached_tokens * prices.cached_input
            + coalesce(cache_write_tokens, 0) * prices.cache_write
            + output_tokens * prices.output
        ) * if(ledger.batch, prices.batch, 1) / 1e6 as cost
    from ledger
    asof left join prices on ledger.model = prices.model and input_tokens >= from_tokens
    where event = 'paid'
),

paid as (
    select
        stage, model,
        count(*) as calls,
        count(*) filter (where attempt = (select attempt from settings)) as new_calls,
        count(input_tokens) = count(*) as known,
        sum(input_tokens)::bigint as input_tokens,
        sum(cached_tokens)::bigint as cached_tokens,
        sum(output_tokens)::bigint as output_tokens,
        sum(cache_write_tokens)::bigint as cache_write_tokens,
        count(*) filter (where batch) as batch_calls,
        sum(cost) as cost
    from priced
    group by stage, model
),

lost as (
    select
        stage, model,
        count(*) as lost_calls,
        if(count(most) = count(*), sum(most), null) as lost_cost_usd
    from (
        select
            stage, ledger.model,
            (most_input * greatest(prices.input, prices.cache_write) + most_output * prices.output)
                * if(ledger.batch, prices.batch, 1) / 1e6 as most
        from ledger
        asof left join prices on ledger.model = prices.model and most_input >= from_tokens
        where event = 'lost'
    )
    group by stage, model
),

used as (
    select stage, model, sum(calls)::bigint as used_calls
    from shard_calls
    group by stage, model
),

counted as (
    select
        stage, model,
        coalesce(calls, 0) as calls,
        coalesce(new_calls, 0) as new_calls,
        coalesce(used_calls, 0) as used_calls,
        coalesce(lost_calls, 0) as lost_calls,
        if(lost.lost_calls is null, 0, lost_cost_usd) as lost_cost_usd,
        case when calls is null then 0 when known then input_tokens end as input_tokens,
        case when calls is null then 0 when known then cached_tokens end as cached_tokens,
        case when calls is null then 0 when known then output_tokens end as output_tokens,
        case
            when calls is null then 0 when known then cache_write_tokens
        end as cache_write_tokens,
        coalesce(batch_calls, 0) as batch_calls,
        coalesce(cost, 0) as known_cost_usd
    from paid
    full join used using (stage, model)
    full join lost using (stage, model)
)

select
    settings.run, stage, model, calls, input_tokens, output_tokens,
    if(input_tokens is null or prices.input is null, null, known_cost_usd) as cost_usd,
    greatest(used_calls - calls, 0) as reused_calls,
    new_calls, cached_tokens, lost_calls, cache_write_tokens, batch_calls, known_cost_usd,
    lost_cost_usd
from counted
left join (from prices where from_tokens = 0) as prices using (model)
cross join settings
order by stage, model
