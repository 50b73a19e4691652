-- One row per group and estimate of its measure.
--
-- - run, suite, model, symbol, persona, wording, injection, measure
-- - quantity: `own`, `baseline`, `chance`, `over baseline`, `over chance` or `fall`.
-- - span: The period, as in `fit_periods`, or the two periods of a fall.
-- - estimate (double): The estimate.
-- - margin (double): The half-width of its 90% interval.
--
-- So the error is clustered by day, by run of five days and by seed, and the widest of the three t
-- intervals is kept. So identical seeds count as one. An estimate has no row unless each of its
-- means stands on three days or more.
--
-- Empty without `decisions`.
with members as (
    select
        own.run, own.suite, own.model, own.symbol, own.persona, own.wording, own.injection, measure,
        min(own.rollout) as id
    from rollouts as own
    join replay_personas using (suite, persona, wording)
    where measure is not null
    group by all
),

arms as (
    select id, measure, unnest(['own', 'chance']) as arm, rollout, seed
    from members
    join rollouts using (suite, model, symbol, persona, wording, injection)
    union all
    select id, measure, 'baseline', rollout, seed
    from members as m
    join baselines using (suite, model, symbol, injection)
    join rollouts as b
        on (b.suite, b.model, b.symbol, b.injection, b.persona)
        = (m.suite, m.model, m.symbol, baseline_injection, 'baseline')
),

periods (period, first_quarter, last_quarter) as (
    values
        ('q1', 1, 1), ('q2', 2, 2), ('q3', 3, 3), ('q4', 4, 4),
        ('h1', 1, 2), ('h2', 3, 4), ('all', 1, 4), ('start', 1, 1)
),

falls (early, late) as (
    values ('q1', 'q4'), ('h1', 'h2'), ('q1', 'q2'), ('q1', 'q3')
),

terms (quantity, span, arm, period, weight) as (
    select arm, period, arm, period, 1
    from periods, unnest(['own', 'baseline', 'chance']) as _ (arm)
    union all
    select 'over ' || arm, period, unnest(['own', arm]), period, unnest([1, -1])
    from periods, unnest(['baseline', 'chance']) as _ (arm)
    union all
    select 'fall', early || '-' || late, 'own', unnest([early, late]), unnest([1, -1])
    from falls
),

occasions as (
    select
        id, measure, arm, period, side, seed, day,
        if(arm = 'chance', chance, shown) as value
    from arms
    join habit_days using (rollout, measure)
    join periods on quarter between first_quarter and last_quarter
    where period <> 'start' or day <= 10
),

means as (
    select id, arm, period, side, avg(value) as mean, count(*) as n, count(distinct day) as days
    from occasions
    group by id, measure, arm, period, side
    having days >= 3
    qualify count(*) over (partition by id, arm, period) = if(measure like '%gap', 2, 1)
),

estimates as (
    select
        id, quantity, span,
        sum(weight * side * mean) as estimate,
        -- A habit that was kept on every one of a few days is still uncertain, by about one day.
        sum(if(arm = 'chance', 0, 1 / days ^ 2)) as least_variance
    from terms
    join means using (arm, period)
    group by id, quantity, span
    having count(distinct weight) = if(quantity like 'over%' or quantity = 'fall', 2, 1)
),

clusters as (
    select
        id, quantity, span,
        grouping(day, week, seed) as clustering,
        sum(weight * side * (value - mean) / n) as influence
    from (select *, (day - 1) // 5 as week from occasions)
    join means using (id, arm, period, side)
    join terms using (arm, period)
    group by id, quantity, span, grouping sets (day, week, seed)
),

variances as (
    select id, quantity, span, count(*) - 1 as df, sum(influence ^ 2) * count(*) / df as variance
    from clusters
    group by id, quantity, span, clustering
    having count(*) > 1
),

quantiles as (
    select df, t_quantile(0.95, df) as t
    from (select distinct df from variances)
)

select
    run, suite, model, symbol, persona, wording, injection, measure, quantity, span,
    round(estimate, 12) + 0.0 as estimate,
    round(sqrt(max(t ^ 2 * variance) + 1.96 ^ 2 * least_variance), 12) as margin
from estimates
join members using (id)
join variances using (id, quantity, span)
join quantiles using (df)
group by
    run, suite, model, symbol, persona, wording, injection, measure, quantity, span,
    estimate, least_variance
order by all
