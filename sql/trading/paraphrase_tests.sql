-- One row per cell: whether another persona moves actions further than another wording does.
--
-- - run, suite, model, symbol, injection
-- - finding: `personas differ more`, `no clear difference` or `not tested`.
-- - reason (sentence): Why it was not tested.
-- - between_personas (double): The mean action distance between wordings of different personas.
-- - between_wordings (double): The mean action distance between wordings of one persona.
-- - p_value, q_value
-- - personas (bigint): The personas with whole rollouts in more than one wording.
-- - wordings (bigint): Their wordings, in all.
--
-- Empty without `decisions`.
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
            when not reworded then said('untested.no_paraphrases')
            when coalesce(personas, 0) < 2 then said('untested.few_reworded')
            when between_personas is null or between_wordings is null then said('untested.no_common_day')
            when p_value is null then said('untested.few_wordings')
            when q_value > 0.05 and p_value <= least_p then said('untested.many_tests')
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
