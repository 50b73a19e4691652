-- One row per reply among the five that fell most, with the judges' reasons.
-- In a simulated round each side is asked its own question, and `question` is the candidate's.
with worst as (
    select key as suite, item_id, round, baseline, candidate, candidate - baseline as value
    from pairs
    where value < 0
    qualify row_number() over (partition by key order by value, item_id, round) <= 5
),

texts as (
    select
        suite, item_id, round,
        min(task) as task,
        min(question) filter (where side = 'baseline') as baseline_question,
        min(question) filter (where side = 'candidate') as question,
        min(text) filter (where side = 'baseline') as baseline_reply,
        min(text) filter (where side = 'candidate') as candidate_reply
    from responses
    join sides using (run, suite, model)
    semi join worst using (suite, item_id, round)
    group by suite, item_id, round
),

reasons as (
    select
        suite, item_id, round,
        list({judge: judge, criterion: criterion, score: score, reason: reason} order by judge, criterion)
            as verdicts
    from judgments
    join sides using (run, suite, model)
    semi join worst using (suite, item_id, round)
    where side = 'candidate' and score is not null
    group by suite, item_id, round
)

select
    suite, item_id, round, task, baseline, candidate,
    question, baseline_reply, candidate_reply, verdicts, baseline_question
from worst
join texts using (suite, item_id, round)
join reasons using (suite, item_id, round)
order by suite, value, item_id, round
