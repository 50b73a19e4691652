-- One row per suite, model, attribute and value.
--
-- - run, suite, model, attribute
-- - value: The attribute's value. Null for the conversations that lack it.
-- - score (double): The mean score. Each conversation weighs the same. Null if too many replies
--   were lost.
-- - ci_low, ci_high
-- - conversations (bigint): The conversations with this value and a `counted` reply.
-- - replies (bigint): Their scored replies.
-- - lost (bigint): Their `counted` replies with no score.
--
-- Logs often have one persona, so the unit is the conversation, and each weighs the same.
--
-- Empty without `conversation_attributes`.
with replies as (
    select
        (run, suite, model, attribute, value) as key,
        coalesce(unit, item_id) as persona_id, score, min_coverage
    from reply_scores
    join attributes using (run, suite)
    left join conversation_attributes using (run, suite, model, item_id, attribute)
    left join item_units using (run, suite, item_id)
    join settings using (run)
    where counted and skipped is null
),

sizes as (
    select key, count(distinct persona_id) as conversations
    from replies
    group by key
)

select
    key[1] as run, key[2] as suite, key[3] as model, key[4] as attribute, key[5] as value,
    score, ci_low, ci_high, conversations, replies, lost
from persona_means('replies')
join sizes using (key)
order by suite, model, attribute, value
