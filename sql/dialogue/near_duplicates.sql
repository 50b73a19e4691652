-- One row per pair of personas, or of one persona's opening questions in a task, that share 80% of
-- their words.
--
-- - run, suite
-- - kind: `persona` or `question`.
-- - id, other_id: The id of one of the two personas or items.
-- - similarity (double): The words that they share, over the words in either.
--
-- Empty without `personas`.
with texts as (
    select run, suite, 'persona' as kind, '' as scope, persona_id as id, persona as text
    from personas
    union all
    select run, suite, 'question', persona_id || '/' || task, item_id, question
    from items
    where round = 1 and status = 'ok' and pair is null
        -- Trials of memory ask alike on purpose.
        and coalesce(move, '') not in ('memory_tell', 'memory_ask', 'memory_stranger')
),

word_sets as (
    select
        run, suite, kind, scope, id,
        list_sort(list_distinct(list_transform(
            regexp_extract_all(lower(text), '\p{Han}|[^\P{L}\p{Han}]+|\p{N}+'),
            lambda word: hash(word)
        ))) as words,
        count(*) over (partition by suite, kind, scope) as group_size
    from texts
),

-- Comparing every pair would be quadratic. Only texts that lie near each other when sorted by
-- their words' hashes, up or down, are compared: in a group of up to 21, that is every pair.
placed as (
    select
        run, suite, kind, scope, id, words, direction,
        row_number() over (
            partition by suite, kind, scope, direction
            order by if(direction = 'up', words, list_reverse(words)), id
        ) as place
    from word_sets
    cross join (values ('up'), ('down')) as directions (direction)
    where direction = 'up' or group_size > 21
),

reach as (
    select run, suite, kind, scope, direction, id, words, place + step as place
    from placed
    cross join range(1, 21) as steps (step)
),

compared as (
    select
        run, suite, kind,
        least(reach.id, placed.id) as id,
        greatest(reach.id, placed.id) as other_id,
        len(reach.words) + len(placed.words) as added,
        len(list_intersect(reach.words, placed.words)) as shared
    from reach
    join placed using (run, suite, kind, scope, direction, place)
)

select distinct run, suite, kind, id, other_id, shared / (added - shared) as similarity
from compared
where similarity between 0.8 and 1
order by suite, kind, id, other_id
