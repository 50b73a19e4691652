-- One row per persona that only one side has. It is `new` if that is the candidate.
select persona_id, bool_or(in_candidate) as new
from shared_items
group by persona_id
having bool_or(in_baseline) <> bool_or(in_candidate)
