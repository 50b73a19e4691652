-- One row per model and thing watched: the score, each task's and persona's, lost replies, and each
-- kind of lapse, whose count is watched for each persona too. It sets the latest `span` snapshots
-- against all before them, for every span, and shows the span that raises an alarm most clearly, or
-- else the latest snapshot alone.
--
-- If nothing changed, an item's results could have come in any order. The test is that permutation
-- test, from the exact variance and skew of a sample drawn without replacement.
with centred as (
    select
        name, suite, model, measure, kind, task, persona_id, age, harm,
        count(*) over whole as n,
        avg(harm) over whole as mean,
        sum(harm ^ 2) over whole - n * mean ^ 2 as squares,
        sum(harm ^ 3) over whole - 3 * mean * squares - n * mean ^ 3 as cubes,
        count(*) over recent as k,
        sum(harm) over recent - k * mean as excess,
        first(harm) over recent as latest,
        min(age) over whole as newest
    from readings
    window
        whole as (partition by name, suite, model, measure, kind, item_id),
        recent as (whole order by age rows unbounded preceding)
),

splits as (
    select
        name, suite, model, measure, kind, task, persona_id, age + 1 as span, n, k, latest, excess,
        mean + excess / k as after,
        mean - excess / (n - k) as before,
        k * (n - k) / (n * (n - 1)) * squares as second,
        -- An item's rare good result must not cancel the skew of another's rare bad one.
        if(n > 2, greatest(0, (n - 2 * k) / (n - 2) * k * (n - k) / (n * (n - 1)) * cubes), 0)
            as third
    from centred
    where newest = 0 and k < n
),

totals as (
    select
        name, suite, model, measure, kind, task, persona_id, span,
        case
            when grouping(task) = 0 then 'task'
            when grouping(persona_id) = 0 then if(measure = 'count', 'persona count', 'persona')
            else measure
        end as family,
        count(*) as items,
        max(n) - 1 as snapshots,
        avg(before) as before, avg(after) as after, avg(latest) as latest,
        sum(excess) as excess, sum(second) as second, sum(third) as third,
        avg(n) as n
    from splits
    group by name, suite, model, measure, kind, span, grouping sets ((), (task), (persona_id))
    having measure = 'score' or grouping(task, persona_id) = 3
        or (measure = 'count' and grouping(task) = 1)
),

-- A lone task or persona would repeat the row of the whole.
families as (
    select
        name, suite, model, family,
        count(*) as members,
        case family
            when 'score' then 5
            when 'persona' then 2
            -- The three ways of watching lapses share one part.
            when 'lapse' then 0.5
            when 'count' then 0.25
            when 'persona count' then 0.25
            else 1
        end as weight
    from totals
    where span = 1
    group by name, suite, model, family
    having count(distinct [task, persona_id]) > 1 or family not in ('task', 'persona', 'persona count')
),

-- The config's 5% a year is shared out among its snapshots, models, suites and rows.
levels as (
    select
        name, suite, model, family,
        0.05 / looks * weight / sum(weight) over (partition by name) / members as level
    from families, pace
),

tested as (
    select
        totals.*,
        coalesce(kind, '') as subject,
        normal_score(excess, second, third) as z,
        -- These shares of the level add up to 1 over all spans.
        normal_quantile(level / (span * (span + 1))) as needed,
        z > needed
            and after - before >= if(measure = 'score', 0.05, 0)
            -- A fall that is over is no alarm.
            and latest - before >= (after - before) / 2 as alarm
    from totals
    join levels using (name, suite, model, family)
),

-- The variation that is left without the change that all items share, if there is one.
noises as (
    select
        name, suite, model, family, subject, items, n, needed,
        greatest(0, second - excess ^ 2 / (items * (n - 1))) as second,
        greatest(0, third - greatest(0, excess) ^ 3 * (n - 2) / (items * (n - 1)) ^ 2) as third
    from tested
    where span = 1 and family in ('score', 'lapse')
),

-- The least fall that the latest snapshot alone would show four times in five, if it came as
-- replies that each lose a point. Such a fall adds to the variance that it is measured against.
-- For a lapse, it is the share of items that would have to gain one.
sights as (
    select name, suite, model, family, subject, min(fall) as smallest_fall
    from noises, (select range / 100 as fall from range(5, 401))
    where (family = 'score' or fall <= 1) and needed < normal_score(
        items * (n - 1) / n * fall - 0.84 * sqrt(second),
        second + items * (n - 1) / n ^ 2 * greatest(fall, fall ^ 2),
        third + items * (n - 1) * (n - 2) / n ^ 3 * greatest(fall, fall ^ 3)
    )
    group by name, suite, model, family, subject
)

select
    name, suite, model, measure, kind, task, persona_id, family, items, snapshots, span,
    abs(before) as before, abs(after) as after, abs(latest) as latest,
    z, needed, alarm, smallest_fall
from tested
left join sights using (name, suite, model, family, subject)
qualify row_number() over (
    partition by name, suite, model, family, kind, task, persona_id
    order by if(alarm, z - needed, null) desc nulls last, span
) = 1
order by name, suite, model, family <> 'score', family, kind, task, persona_id
