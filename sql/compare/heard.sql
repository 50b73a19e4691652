-- The sides' responses in the rounds that both answered, and those of the `one_sided` personas.
with rounds as (
    select item_id, round from pairs where answered
    union
    select item_id, round from replies semi join one_sided using (persona_id) where answered
)

from responses
semi join sides using (run, suite, model)
semi join rounds using (item_id, round)
