-- One row per stage and model: what this run paid for, over all its attempts, and how many more
-- replies it took from the store. `new_calls` were paid for by the latest attempt.
-- Tokens and cost are null, never 0, when a reply came without usage or the price is unknown.
-- `lost_calls` timed out or broke off: the provider may have billed them, and they are in no cost.
with paid as (
    select
        stage, model,
        count(*) as calls,
        count(*) filter (where attempt = (select attempt from settings)) as new_calls,
        count(input_tokens) = count(*) as known,
        sum(input_tokens)::bigint as input_tokens,
        sum(cached_tokens)::bigint as cached_tokens,
        sum(output_tokens)::bigint as output_tokens
    from ledger
    where event = 'paid'
    group by stage, model
),

lost as (
    select stage, model, count(*) as lost_calls
    from ledger
    where event = 'lost'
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
        case when calls is null then 0 when known then input_tokens end as input_tokens,
        case when calls is null then 0 when known then cached_tokens end as cached_tokens,
        case when calls is null then 0 when known then output_tokens end as output_tokens
    from paid
    full join used using (stage, model)
    full join lost using (stage, model)
)

select
    settings.run, stage, model, calls, input_tokens, output_tokens,
    (
        (input_tokens - cached_tokens) * input
        + cached_tokens * coalesce(cached_input, input)
        + output_tokens * output
    ) / 1e6 as cost_usd,
    greatest(used_calls - calls, 0) as reused_calls,
    new_calls, cached_tokens, lost_calls
from counted
left join prices using (model)
cross join settings
order by stage, model
