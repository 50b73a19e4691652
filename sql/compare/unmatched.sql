-- One row per persona and kind that needs no baseline to count against one model ($3) in a suite
-- ($2) of a run ($1): a kind in $4, a suite's grave kind, a rule that needs no judge, or a kept
-- case. It has the conversations in which that was found.
with strict as (
    select unnest($4::text[]) as kind
    union
    select kind from kinds where (run, suite) = ($1, $2) and grave
    union
    select rule from rules where (run, suite) = ($1, $2) and judged is null
),

found as (
    select run, suite, model, persona_id, kind, item_id as conversation
    from lapses
    semi join strict using (kind)
    union all
    select run, suite, model, persona_id, kind, case_key || play
    from case_plays
    where broke
)

select persona_id, kind, count(distinct conversation) as conversations
from found
where (run, suite, model) = ($1, $2, $3)
group by persona_id, kind
order by conversations desc, persona_id, kind
