-- One row per pair of whole rollouts that a metric compares.
--
-- - run, suite, model, symbol, injection
-- - kind: What the two differ in: `seeds`, `wordings`, `personas`, or `baseline` for a persona and
--   the baseline.
-- - persona: The persona that the pair speaks of. Null for two personas.
-- - wording: The wording that the pair speaks of. Null for two wordings.
-- - rollout
-- - other (bigint): The other rollout's number.
-- - action_distance, return_distance
--
-- Only days that both read have an action distance.
--
-- Empty without `decisions`.
with candidates as (
    select
        a.run, a.suite, a.model, a.symbol, a.injection, a.persona, a.wording,
        least(a.rollout, b.rollout) as rollout,
        greatest(a.rollout, b.rollout) as other,
        case
            when a.persona <> 'baseline' and b.persona = 'baseline' then
                if(a.wording = 'original' and b.injection = baseline_injection, 'baseline', null)
            when a.injection <> b.injection or a.rollout >= b.rollout then null
            when a.persona = b.persona then if(a.wording = b.wording, 'seeds', 'wordings')
            when a.persona = 'baseline' then null
            when a.wording = 'original' and b.wording = 'original' then 'personas'
        end as kind
    from rollouts as a
    left join baselines using (suite, model, symbol, injection)
    join rollouts as b on (a.suite, a.model, a.symbol) = (b.suite, b.model, b.symbol)
    where a.whole and b.whole
),

measured as (
    select
        pair.rollout, pair.other,
        avg((a.action <> b.action)::int) filter (where a.counted) as action_distance,
        avg(abs(a.cumulative_return - b.cumulative_return)) filter (
            where a.day > 1
        ) as return_distance
    from candidates as pair
    join decisions as a on a.rollout = pair.rollout
    join decisions as b on b.rollout = pair.other and b.day = a.day
    where kind is not null
    group by pair.rollout, pair.other
)

select
    run, suite, model, symbol, injection, kind,
    if(kind = 'personas', null, persona) as persona,
    if(kind = 'wordings', null, wording) as wording,
    rollout, other, action_distance,
    -- Equal returns that were added up in another order differ by a trace, which no ratio may
    -- divide by.
    if(return_distance < 1e-12, 0, return_distance) as return_distance
from candidates
join measured using (rollout, other)
where kind is not null
order by rollout, other
