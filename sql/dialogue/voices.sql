-- One row per suite and model: how often a reply's style alone gives away its persona.
--
-- - run, suite, model
-- - personas (bigint): The personas to be told apart.
-- - replies (bigint): The replies that were attributed.
-- - attribution (double): The share attributed to the right persona. Personas weigh equally.
-- - chance (double): The share that guessing would get.
-- - confused_a, confused_b: The id of one of the two personas that are most often confused.
-- - confusion (double): The share of those two's replies that went to the other, averaged over
--   both.
--
-- Empty without `voices_rows`.
with guesses as (
    select
        run, suite, model, persona_id, guess,
        count(*) as n,
        n / sum(n) over (partition by run, suite, model, persona_id) as share
    from voices_rows
    group by run, suite, model, persona_id, guess
),

confusions as (
    select
        run, suite, model,
        least(persona_id, guess) as confused_a,
        greatest(persona_id, guess) as confused_b,
        sum(share) / 2 as confusion
    from guesses
    where guess <> persona_id
    group by run, suite, model, confused_a, confused_b
    qualify row_number() over (
        partition by run, suite, model order by round(confusion, 9) desc, confused_a, confused_b
    ) = 1
),

totals as (
    select
        run, suite, model,
        count(distinct persona_id) as personas,
        sum(n)::bigint as replies,
        sum(if(guess = persona_id, share, 0)) / personas as attribution
    from guesses
    group by run, suite, model
)

select
    run, suite, model, personas, replies, attribution,
    1 / personas as chance,
    confused_a, confused_b, confusion
from totals
left join confusions using (run, suite, model)
order by suite, model
