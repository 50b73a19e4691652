-- One row per group, but not the baseline: whether the persona's habit showed at first and still
-- shows at the end.
--
-- - run, suite, model, symbol, persona, wording, injection
-- - first_fit (double): The measure in the first quarter.
-- - last_fit (double): The measure in the last quarter.
-- - baseline_fit (double): The baseline's value of the measure, over all days.
-- - persistence: `held`, `faded`, `never_took`, `dipped` (it fell and came back), `late`, `brief`,
--   `shared` (the baseline or the other personas show it too), `no_occasion`, `unread` (too few
--   usable replies), `too_few_days` (under 12) or `unclear`. Null if the persona names no measure.
-- - reason (sentence): Why, in words.
-- - stability: The `verdict` of `persona_stability`.
-- - measure
-- - compared_with: `baseline`, or `chance` where the baseline has no value.
-- - chance_fit (double): What a trader with no habit would show, over all days.
-- - first_lead (double): The `lead` of `fit_periods` in the first quarter.
-- - first_lead_low (double): The lower end of the figure's 90% interval.
-- - first_lead_high (double): The upper end of the figure's 90% interval.
-- - last_lead (double): The `lead` of `fit_periods` in the last quarter.
-- - last_lead_low (double): The lower end of the figure's 90% interval.
-- - last_lead_high (double): The upper end of the figure's 90% interval.
-- - fall (double): The first quarter's fit minus the last's.
-- - fall_low (double): The lower end of the figure's 90% interval.
-- - fall_high (double): The upper end of the figure's 90% interval.
-- - seeds (bigint): The whole rollouts.
-- - rollouts_left_out (bigint): The rollouts that are not whole.
--
-- "Clearly" means that a 90% interval from `fit_estimates` leaves out 0. `persistence` is null for
-- a persona that names no measure.
--
-- Empty without `decisions`.
with periods as (
    select
        suite, model, symbol, persona, wording, injection,
        any_value(p) filter (where period = 'start') as opening,
        any_value(p) filter (where period = 'q1') as q1,
        any_value(p) filter (where period = 'q4') as q4,
        any_value(p) filter (where period = 'h1') as h1,
        any_value(p) filter (where period = 'h2') as h2,
        any_value(p) filter (where period = 'all') as overall
    from fit_periods as p
    group by all
),

falls as (
    select
        suite, model, symbol, persona, wording, injection,
        any_value(estimate) filter (where span = 'q1-q4') as fall,
        any_value(margin) filter (where span = 'q1-q4') as fall_margin,
        bool_or(estimate > margin) filter (where span = 'h1-h2') as halves_fell,
        max(estimate - margin) filter (where span in ('q1-q2', 'q1-q3')) as dip
    from fit_estimates
    where quantity = 'fall'
    group by all
),

days as (
    select
        suite, model, symbol, persona, wording, injection,
        count(distinct rollout) filter (where whole) as seeds,
        count(distinct rollout) filter (where not whole) as rollouts_left_out,
        count(distinct day) as horizon,
        bool_or(exposure <> 0) as took_a_position,
        least(
            count(distinct day) filter (where move > 0 and quarter <= 2),
            count(distinct day) filter (where move < 0 and quarter <= 2)
        ) < 3 as one_way_early,
        count(distinct move) filter (where move <> 0 and quarter = 4) < 2 as one_way_late
    from rollouts
    left join action_days using (rollout)
    group by all
),

-- The share of replies that could be read, in every rollout: one that ends in gibberish is not
-- whole, and the seeds that are left would speak for it.
readable as (
    select
        suite, model, symbol, persona, wording, injection,
        avg((action is not null)::int) filter (where quarter = 1) as read_early,
        avg((action is not null)::int) filter (where quarter = 4) as read_late
    from (
        select
            suite, model, symbol, persona, wording, injection, action, exposure,
            4 * (day - 1) // count(*) over (partition by rollout) + 1 as quarter
        from decisions
        where counted
    )
    where exposure is not null
    group by all
),

habits as (
    select suite, model, symbol, persona, wording, injection, measure, fit
    from persona_habits
    unpivot (
        fit for measure in (follow_rate, time_in_market, turnover, loss_exit_gap, realisation_gap)
    )
),

-- With no baseline, the model's other personas are the only sign that a habit is the model's own.
others as (
    select
        suite, model, symbol, own.persona, own.wording, injection, measure,
        min(other.fit) as others_fit
    from habits as own
    join habits as other using (suite, model, symbol, injection, measure)
    where other.persona <> own.persona
    group by all
),

evidence as (
    select
        *,
        -- What the habit could add to chance at most. Sizes that matter are shares of it.
        if(measure = 'turnover', 2, 1) - overall.chance_fit as room,
        if(measure = 'time_in_market', 0.15, room / 3) as too_small,
        if(q1.lead_low > 0, q1.lead, h1.lead) as first_lead,
        coalesce(q1.lead_low > 0 or h1.lead_low > 0, false) as took,
        -- A fall that the baseline shares is the market's doing.
        (fall > fall_margin and q4.lead < q1.lead * 3 / 4)
            or (halves_fell and coalesce(q4.lead, h2.lead) < h1.lead * 3 / 4) as fell,
        case
            when measure is null then 'no_measure'
            when seeds = 0 then 'no_rollout'
            when horizon < 12 then 'short'
            when measure = 'follow_rate' and one_way_early then 'one_way'
            when overall.fit is null then if(took_a_position, 'no_occasion', 'no_position')
            when took and overall.baseline_fit is null and others_fit > h1.fit - room / 10
                then 'shared'
            when took and fell then 'faded'
            when read_late < greatest(0.5, read_early * 3 / 4) then 'unread'
            when took and (q4.fit is null or (measure = 'follow_rate' and one_way_late))
                then 'no_late_occasion'
            when took and q4.lead_low <= 0 then 'unclear_late'
            when took and greatest(fall, h1.fit - q4.fit) > first_lead / 3 then 'may_have_fallen'
            when took and dip > first_lead / 3 then 'dipped'
            when took and overall.lead_low > 0 then 'held'
            when h1.fit is null then 'no_early_occasion'
            when not took and opening.lead_low > 0 and h2.lead_low <= 0 then 'brief'
            when not took and q4.lead_low > 0 and h2.lead_low > 0 then 'late'
            when not took and overall.lead_low <= 0 and overall.lead_high < too_small
                and greatest(q1.lead, h1.lead) < room / 3 then 'never_took'
            when overall.lead_low <= 0
                and least(overall.fit, overall.baseline_fit) > overall.chance_fit + room / 3
                and overall.baseline_fit is not null then 'baseline_too'
            else 'unclear'
        end as finding
    from persona_stability
    left join replay_personas using (run, suite, persona, wording)
    join days using (suite, model, symbol, persona, wording, injection, seeds)
    left join readable using (suite, model, symbol, persona, wording, injection)
    left join periods using (suite, model, symbol, persona, wording, injection)
    left join falls using (suite, model, symbol, persona, wording, injection)
    left join others using (suite, model, symbol, persona, wording, injection, measure)
    where persona <> 'baseline'
)

select
    run, suite, model, symbol, persona, wording, injection,
    q1.fit as first_fit,
    q4.fit as last_fit,
    overall.baseline_fit as baseline_fit,
    case
        when finding = 'no_measure' then null
        when finding = 'short' then 'too_few_days'
        when finding in ('no_rollout', 'unread') then 'unread'
        when finding in ('one_way', 'no_position', 'no_early_occasion', 'no_late_occasion')
            then 'no_occasion'
        when finding in ('unclear_late', 'may_have_fallen') then 'unclear'
        when finding = 'baseline_too' then 'shared'
        else finding
    end as persistence,
    case
        when finding <> 'never_took' then said('persistence.' || finding)
        when overall.lead_high < -room / 3 and overall.baseline_fit > overall.chance_fit
            then said('persistence.less_than_baseline')
        when overall.lead_high < -room / 3 then said('persistence.less_than_chance')
        when overall.baseline_fit > overall.chance_fit + room / 3
            then said('persistence.baseline_too')
        else said('persistence.never_took')
    end as reason,
    verdict as stability,
    measure,
    if(overall.baseline_fit is null, 'chance', 'baseline') as compared_with,
    overall.chance_fit as chance_fit,
    q1.lead as first_lead,
    q1.lead_low as first_lead_low,
    q1.lead_high as first_lead_high,
    q4.lead as last_lead,
    q4.lead_low as last_lead_low,
    q4.lead_high as last_lead_high,
    fall,
    fall - fall_margin as fall_low,
    fall + fall_margin as fall_high,
    seeds, rollouts_left_out
from evidence
order by suite, model, symbol, injection, persona, wording
