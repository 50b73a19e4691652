-- One row per suite and model that was timed: how long its replies took, in seconds. The clock
-- starts when a request is sent, so waiting for a connection, a rate limit or a retry is no part.
--
-- - run, suite, model
-- - replies (bigint): The usable replies that were timed. Those from logs, batches and earlier
--   versions of Rolecall were not. A stored reply keeps the time that it took.
-- - first_token_p50 (double): The median time to a reply's first words. Null unless replies were
--   streamed, as only an `http` app's are.
-- - first_token_p95 (double): The time within which 95% of replies began.
-- - total_p50 (double): The median time to a reply's end, with all its tool calls.
-- - total_p95 (double): The time within which 95% of replies ended.
select
    run, suite, model,
    count(*) as replies,
    quantile_cont(first_token, 0.5) as first_token_p50,
    quantile_cont(first_token, 0.95) as first_token_p95,
    quantile_cont(seconds, 0.5) as total_p50,
    quantile_cont(seconds, 0.95) as total_p95
from responses_rows
where status = 'ok' and seconds is not null
group by run, suite, model
order by suite, model
