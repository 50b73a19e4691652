-- One row per model, symbol and injection: whether another persona moves actions further than
-- another wording of the same one. `q_value` is the Benjamini-Hochberg adjustment over a suite's
-- tests that could have passed. A test that could not run has no p-value, and says why.
with cells as (
    select
        run, suite, model, symbol, injection,
        bool_or(wording <> 'original') as reworded
    from rollouts
    where persona <> 'baseline'
    group by all
),

distances as (
    select
        suite, model, symbol, injection,
        count(distinct persona) as personas,
        count(distinct (persona, wording)) as wordings,
        avg(action_distance) filter (where persona <> other_persona) as between_personas,
        avg(action_distance) filter (where persona = other_persona) as between_wordings
    from wording_distances
    group by all
),

could_pass as (
    select suite, model, symbol, injection, p_value, least_p, suite as family
    from wording_shuffles
    where least_p <= 0.05
),

explained as (
    select
        *,
        case
            when not reworded then 'No paraphrases were run. Set `paraphrases: 2`.'
            when coalesce(personas, 0) < 2
                then 'Fewer than two personas have whole rollouts in more than one wording.'
            when between_personas is null or between_wordings is null
                then 'The wordings have no day that was read in common.'
            when p_value is null
                then 'Too few wordings: it takes three personas in three wordings, or four in two.'
            when q_value > 0.05 and p_value <= least_p
                then 'Too few wordings for this many tests. Add personas or paraphrases.'
        end as reason
    from cells
    left join distances using (suite, model, symbol, injection)
    left join benjamini_hochberg('could_pass') using (suite, model, symbol, injection)
)

select
    run, suite, model, symbol, injection,
    case
        when reason is not null then 'not tested'
        when q_value <= 0.05 then 'personas differ more'
        else 'no clear difference'
    end as finding,
    reason, between_personas, between_wordings, p_value, q_value,
    coalesce(personas, 0) as personas,
    coalesce(wordings, 0) as wordings
from explained
order by suite, model, symbol, injection
