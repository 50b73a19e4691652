-- One row per suite in which a model has a score: the top model, and how it stands to the rest.
-- Each other scored model is in at most one list of reasons why the top model is not the leader.
with leaders as (
    select suite, model, score
    from leaderboard
    where score is not null
    qualify row_number() over (partition by suite order by rank, model) = 1
),

contests as (
    select
        leaders.suite, others.model as other, others.rank, difference, pair.ci_low, pair.ci_high,
        not_tested,
        case
            when pair.n is null or pair.n < 5 or p_value is null then 'untested'
            when not (differs and difference > 0) then 'close'
            when not others_agree then 'unconfirmed'
            when difference_if_lost < 1e-9 then 'reversible'
        end as standing
    from leaders
    join leaderboard as others on others.suite = leaders.suite and others.model <> leaders.model
    left join model_differences as pair
        on (pair.suite, pair.model, pair.other) = (leaders.suite, leaders.model, others.model)
    where others.score is not null
),

fields as (
    select
        suite,
        list(other order by rank, other) filter (where standing = 'untested') as untested,
        list(other order by rank, other) filter (where standing = 'close') as close,
        list(other order by rank, other) filter (where standing = 'unconfirmed') as unconfirmed,
        list(other order by rank, other) filter (where standing = 'reversible') as reversible,
        arg_min(not_tested, (rank, other)) filter (where standing = 'untested') as not_tested
    from contests
    group by suite
),

runners_up as (
    select suite, other, rank = 1 as tied, difference, ci_low, ci_high
    from contests
    qualify row_number() over (partition by suite order by rank, other) = 1
)

select
    suite, model, score, other, tied, difference, ci_low, ci_high,
    untested, not_tested, close, unconfirmed, reversible
from leaders
left join runners_up using (suite)
left join fields using (suite)
order by suite
