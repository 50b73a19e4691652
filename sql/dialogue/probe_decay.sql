-- One row per suite and model: the same probes, fresh and late in a conversation.
--
-- - run, suite, model
-- - early (double): The probes' score when they open a conversation.
-- - late (double): Their score when they close one.
-- - decay (double): `early` minus `late`. Positive means that the late replies scored lower.
-- - ci_low, ci_high
-- - n (bigint): The pairs of a persona and a probe that have both scores.
-- - lost (bigint): The pairs that lack one.
-- - near_ceiling (bool): Whether both scores are 4.9 or more, so that the probes are too easy to
--   show a fall.
--
-- The unit is one persona's probe, so how hard a probe is cancels out. Only the criteria that
-- applied both times count. `lost` probes lack a score at one of the two.
--
-- Empty without `responses where move is not null`.
with probes as (
    select run, suite, model, persona_id, item_id, round, responses.question, round > 1 as is_late
    from responses
    where move = 'probe'
),

marks as (
    select
        run, suite, model, persona_id, question, judge, criterion,
        avg(judgments.score) filter (where not is_late) as early,
        avg(judgments.score) filter (where is_late) as late
    from probes
    join reply_scores using (run, suite, model, persona_id, item_id, round)
    join judgments using (run, suite, model, persona_id, item_id, round)
    where reply_scores.score is not null
    group by run, suite, model, persona_id, question, judge, criterion
),

pairs as (
    select run, suite, model, avg(early) as early, avg(late) as late
    from marks
    where early is not null and late is not null
    group by run, suite, model, persona_id, question
),

estimates as (
    select
        run, suite, model,
        count(*) as n,
        avg(early) as early,
        avg(late) as late,
        -- A few equal differences do not make the mean certain. So the variance is at least what
        -- it would be if one of them were a point away from the rest.
        greatest(var_samp(pairs.early - pairs.late), 1 / n) as variance
    from pairs
    group by run, suite, model
),

planned as (
    select run, suite, model, count(distinct (persona_id, question)) as probes
    from probes
    where is_late
    group by run, suite, model
),

margins as (
    select *, t_quantile(0.975, nullif(n - 1, 0)) * sqrt(variance / n) as margin
    from estimates
)

select
    run, suite, model, early, late,
    early - late as decay,
    decay - margin as ci_low,
    decay + margin as ci_high,
    n,
    probes - n as lost,
    -- Where both are at the top of the scale, the probes are too easy to show a fall.
    least(early, late) >= 4.9 as near_ceiling
from margins
join planned using (run, suite, model)
order by suite, model
