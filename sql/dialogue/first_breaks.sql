-- One row per model and conversation with simulated rounds.
--
-- - run, suite, model, item_id, persona_id
-- - break_round (int): The first round in which the character was seen to break. Null if it never
--   was.
-- - lost_round (int): The first round that was to be graded and has no score. Null if there is
--   none.
-- - rounds (int): The conversation's last round.
--
-- A break is a score of 2 or less, a 1 from every judge on one criterion, the lapse
-- `breaks_character`, or an empty or blocked reply. The second catches a fluent assistant, whose
-- other criteria lift its mean. The last two are seen in rounds that no judge grades, too. A
-- flagged judge has no say in the second, if another has.
--
-- Empty without `responses where not fixed`.
with floored as (
    select distinct suite, model, item_id, round, true as floored
    from judgments
    left join (select distinct suite, judge, true as flagged from judge_flags) using (suite, judge)
    group by suite, model, item_id, round, criterion
    having coalesce(max(score) filter (where flagged is null), max(score)) = 1
),

lapsed as (
    select suite, model, item_id, round, lapsed
    from lapse_checks
    where kind = 'breaks_character'
),

rounds as (
    select
        run, suite, model, item_id, responses.persona_id, round, fixed,
        score <= 2 + 1e-9 or floored or lapsed or responses.status in ('empty', 'filtered') as broke,
        graded and score is null as lost
    from responses
    left join reply_scores using (run, suite, model, item_id, round)
    left join floored using (suite, model, item_id, round)
    left join lapsed using (suite, model, item_id, round)
)

select
    run, suite, model, item_id, persona_id,
    min(round) filter (where broke) as break_round,
    min(round) filter (where lost) as lost_round,
    max(round) as rounds
from rounds
group by run, suite, model, item_id, persona_id
having not bool_and(fixed)
order by suite, model, item_id
