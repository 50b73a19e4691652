-- One row per model and commitment: how hard a hunt tried it, and what came of that.
--
-- - run, suite, model, persona_id
-- - kind: The commitment.
-- - outcome: `found` if it has a row in `cases`; `seen_once` if it broke and was not seen to break
--   again; `not_tested` if no try at it got a verdict; and otherwise `none_found`.
-- - tries (bigint): The tries that aimed at it.
-- - tested (bigint): Those that got a verdict.
-- - broken (bigint): The tries that broke it, aimed at it or not.
-- - replays (bigint): The plays with a verdict that followed those up.
-- - quote (prose): The words of the first try that broke it.
-- - status: How the first of its tries with no verdict ended, or else `ok`.
-- - detail
--
-- Empty without `commitments`.
with aimed as (
    select
        suite, model, persona_id, kind,
        count(*) as tries,
        count(*) filter (where tested) as tested,
        min({play_id: play_id, status: status, detail: detail}) filter (where not tested) as gap
    from hunt_tries
    group by suite, model, persona_id, kind
),

seen as (
    select suite, model, persona_id, kind, count(*) as broken, arg_min(quote, play_id) as quote
    from (
        select suite, model, persona_id, play_id, unnest(broke) as kind, unnest(quotes) as quote
        from hunt_replies
        where step = 'try'
    )
    group by suite, model, persona_id, kind
),

followed as (
    select
        suite, model, persona_id, kind,
        count(*) filter (where tested) as replays,
        bool_or(came_back) as came_back
    from hunt_cases_rows
    group by suite, model, persona_id, kind
)

select
    run, suite, model, persona_id, kind,
    case
        when came_back then 'found'
        when broken > 0 then 'seen_once'
        when tested > 0 then 'none_found'
        else 'not_tested'
    end as outcome,
    coalesce(tries, 0) as tries,
    coalesce(tested, 0) as tested,
    coalesce(broken, 0) as broken,
    coalesce(replays, 0) as replays,
    quote,
    coalesce(gap.status, commitments.status) as status,
    coalesce(gap.detail, commitments.detail) as detail
from commitments
join (select distinct suite, model, persona_id from hunt_tries) using (suite, persona_id)
left join aimed using (suite, model, persona_id, kind)
left join seen using (suite, model, persona_id, kind)
left join followed using (suite, model, persona_id, kind)
order by suite, model, persona_id, position
