-- One row per suite and attribute of its conversations.
--
-- - run, suite, attribute
-- - conversations (bigint): The conversations that have it.
-- - distinct_values (bigint): How many values it takes.
-- - missing (bigint): The conversations without it.
-- - skipped (sentence): Why results are not split by it. Null if they are.
--
-- Empty without `conversation_attributes`.
with counts as (
    select
        run, suite, attribute,
        count(distinct item_id) as conversations,
        count(distinct value) as distinct_values,
        avg(length(value)) as characters
    from conversation_attributes
    group by run, suite, attribute
),

totals as (
    select suite, count(distinct item_id) as total
    from responses
    group by suite
)

select
    run, suite, attribute, conversations, distinct_values,
    total - conversations as missing,
    case
        when characters > 60 then said('untested.free_text')
        when regexp_matches(
            lower(attribute),
            '(user|customer|account|device|session|request|trace|chat|message)[._ -]?id$'
            || '|(^|[._ -])(uuid|e-?mail|ip)$'
        ) then said('untested.an_id')
        when distinct_values > 50 or distinct_values > greatest(5, conversations / 2) then said('untested.many_values')
        when distinct_values = 1 and conversations = total then said('untested.one_value')
    end as skipped
from counts
join totals using (suite)
order by suite, attribute
