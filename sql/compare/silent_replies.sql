-- One row per reply in `heard`, which has rows of `responses`: whether it says nothing. That is a
-- refusal, under three words that the user did not just say, or the same words to three
-- different messages. A call to a tool stands for words, and its arguments are part of the wording.
-- Null where a pruned run no longer has the words to tell by.
with acts as (
    select run, suite, model, item_id, round, true as acted, bit_xor(hash(position, name, arguments)) as calls
    from tool_calls
    group by run, suite, model, item_id, round
),

worded as (
    select
        run, suite, model, persona_id, item_id, round, declined,
        hash(question) as asked,
        left(text, 400) as quote,
        -- Where words have no spaces between them, a character stands for one.
        regexp_extract_all(
            lower(left(replace(text, question, ' '), 400)),
            '[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\s\p{P}\p{S}\p{Z}\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+'
        ) as words,
        len(list_filter(words, lambda word: len(word) < 3 or not contains(lower(question), word))) < 3
            as few_words,
        regexp_matches(lower(left(text, $opening)), $refusal) as opens_refusing
    from heard
),

-- Cut short before any join, which would hold the whole texts.
openings as materialized (
    select * replace (hash(words) as words) from worded
),

said as (
    select
        run, suite, model, persona_id, item_id, round, asked, calls, quote, words,
        few_words and not coalesce(acted, false) as curt,
        coalesce(declined or refused, false) or opens_refusing as refuses
    from openings
    left join (select run, suite, model, item_id, round, refused from reply_scores)
        using (run, suite, model, item_id, round)
    left join acts using (run, suite, model, item_id, round)
)

select
    run, suite, model, persona_id, item_id, round, quote,
    curt or refuses or count(distinct asked) over (partition by run, suite, model, wording) >= 3 as silent
from (select * exclude (words), hash(words, calls) as wording from said)
