-- One row per key, reading and part of a suite: candidate minus baseline, with a 95% t interval.
-- The parts are the mean of the tasks (null task and persona), each task and, in a fixed cast,
-- each persona. Where the candidate alone lost replies, a second reading scores those 1.
--
-- A part's mean weighs its tasks equally, and the personas within a task, as the leaderboard does.
-- Its error is that of a stratified cluster sample. In a sample of personas, tasks are the strata
-- and personas the units. In a fixed cast, personas are the strata and conversations the units.
-- Strata with one unit are measured from the whole part's mean, which can only widen the interval.
--
-- Tasks and personas are corrected together. Their p-values are Holm's, and their intervals are
-- as wide as Holm's first step, over all the `suites` that are compared at once.
with readings as (
    select key, false as lost_as_1, fixed_cast, task, persona_id, item_id, pair, counted, baseline, candidate
    from pairs
    where baseline is not null and candidate is not null
    union all
    select key, true, fixed_cast, task, persona_id, item_id, pair, counted, baseline, coalesce(candidate, 1)
    from pairs
    where baseline is not null and graded and (candidate is not null or candidate_lost)
        and key in (select key from pairs where baseline is not null and candidate_lost)
),

-- A false premise and its plain question are one unit.
conversations as (
    select
        key, lost_as_1, fixed_cast, task, persona_id, counted,
        coalesce(pair, item_id) as conversation,
        count(*) as replies,
        avg(baseline) as baseline,
        avg(candidate - baseline) as value
    from readings
    group by key, lost_as_1, fixed_cast, task, persona_id, conversation, counted
),

casts as (
    select key
    from conversations
    where fixed_cast
    group by key
    having count(distinct persona_id) > 1
),

members as (
    select *, null as part_task, null as part_persona from conversations where counted
    union all
    select *, task, null from conversations
    union all
    select *, if(counted, null, task), persona_id
    from conversations
    semi join casts using (key)
    where counted or task = 'simulated rounds'
),

numbered as (
    select *, dense_rank() over (order by key, lost_as_1, part_task, part_persona, counted) as part
    from members
),

weighted as (
    select
        *,
        if(fixed_cast, persona_id, task) as stratum,
        if(fixed_cast, conversation, persona_id) as unit,
        replies / sum(replies) over (partition by part, task, persona_id)
            / count(distinct persona_id) over (partition by part, task)
            / count(distinct task) over (partition by part) as weight
    from numbered
),

parts as (
    select
        part, key, lost_as_1, counted,
        part_task as task,
        part_persona as persona_id,
        count(distinct weighted.task) as tasks,
        sum(replies)::bigint as replies,
        count(*) as conversations,
        max(weight) as heaviest,
        sum(weight * baseline) as baseline,
        sum(weight * value) as difference,
        bool_or(fixed_cast) as fixed_cast
    from weighted
    group by part, key, lost_as_1, counted, part_task, part_persona
),

cells as (
    select part, stratum, unit, sum(weight) as weight, sum(weight * value) / sum(weight) as value
    from weighted
    group by part, stratum, unit
),

centred as (
    select
        part, stratum, unit, weight,
        count(*) over own = 1 as alone,
        value - if(alone, sum(weight * value) over whole, sum(weight * value) over own / sum(weight) over own)
            as residual,
        -- The share of a value's variance that is left in its residual.
        if(
            alone,
            1 - 2 * weight + sum(weight ^ 2) over whole,
            1 - 2 * weight / sum(weight) over own + sum(weight ^ 2) over own / (sum(weight) over own) ^ 2
        ) as kept,
        if(alone, 0, 1 / count(*) over own) as spent
    from cells
    window own as (partition by part, stratum), whole as (partition by part)
),

units as (
    select
        part,
        sum(weight) as weight,
        sum(weight * residual / sqrt(greatest(kept, 1e-12))) as influence,
        sum(spent) as spent
    from centred
    group by part, unit
),

-- Units that weigh unequally have fewer degrees of freedom (Satterthwaite).
errors as (
    select
        part,
        count(*) as n,
        round(sqrt(sum(influence ^ 2)), 12) as spread,
        (sum(weight ^ 2) ^ 2 / sum(weight ^ 4) - 1)
            * if(bool_or(fixed_cast), (n - greatest(sum(spent), 1)) / nullif(n - 1, 0), 1) as df
    from units
    join parts using (part)
    group by part
),

tested as (
    select
        *,
        task is null and persona_id is null as whole,
        -- Scores move in steps, so a few units can agree exactly by chance.
        if(df > 1e-6 and (spread > 0 or n >= 5), spread, null) as se,
        case
            when se > 0 then 2 * t_cdf(-abs(difference / se), df)
            when se = 0 then if(abs(difference) < 1e-12, 1, 0)
        end::double as raw_p
    from parts
    join errors using (part)
),

scaled as (
    select
        *,
        if(whole, 1, count(*) over family * (select suites from choices)) as tests,
        raw_p * row_number() over (family order by raw_p desc nulls first) as scaled_p
    from tested
    window family as (partition by key, lost_as_1, whole)
)

select
    key as suite, task, tasks, n, baseline,
    baseline + difference as candidate,
    round(difference, 12) + 0 as difference,
    round(difference - t_quantile(1 - 0.025 / tests, df) * se, 12) as ci_low,
    round(difference + t_quantile(1 - 0.025 / tests, df) * se, 12) as ci_high,
    if(raw_p is null, null, least(1, max(scaled_p) over by_p)) as p_value,
    counted, persona_id, replies, conversations, heaviest, lost_as_1
from scaled
window by_p as (partition by key, lost_as_1, whole order by raw_p)
order by suite, lost_as_1, persona_id nulls first, counted desc, task nulls first
