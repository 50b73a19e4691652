-- One row per suite in which a model has a score: the top model, and how it stands to the rest.
-- `rivals` are the scored models that the paired test does not put below it.
with leaders as (
    select suite, model, score
    from leaderboard
    where score is not null
    qualify row_number() over (partition by suite order by rank, model) = 1
),

contests as (
    select
        leaders.suite, others.model as other, others.rank, difference, pair.n,
        pair.ci_low, pair.ci_high,
        coalesce(differs and difference > 0, false) as beaten
    from leaders
    join leaderboard as others on others.suite = leaders.suite and others.model <> leaders.model
    left join model_differences as pair
        on (pair.suite, pair.model, pair.other) = (leaders.suite, leaders.model, others.model)
    where others.score is not null
),

fields as (
    select suite, list(other order by rank, other) filter (where not beaten) as rivals
    from contests
    group by suite
),

runners_up as (
    select suite, other, rank = 1 as tied, difference, ci_low, ci_high, coalesce(n, 0) >= 5 as enough
    from contests
    qualify row_number() over (partition by suite order by rank, other) = 1
)

select suite, model, score, other, tied, difference, ci_low, ci_high, enough, rivals
from leaders
left join runners_up using (suite)
left join fields using (suite)
order by suite
