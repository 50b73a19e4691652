-- One row per cell and ordered pair of wordings, of one persona or of two.
--
-- - run, suite, model, symbol, injection, persona, wording
-- - other_persona: The persona of the other wording.
-- - other_wording: The other wording.
-- - action_distance (double): The share of days on which a whole rollout of each acts differently.
--   Null for a wording with itself.
--
-- Empty without `decisions`.
with counts as (
    select
        rollouts.run, suite, model, symbol, injection, persona, wording, day,
        count(*) filter (where action = 'BUY') as buys,
        count(*) filter (where action = 'HOLD') as holds,
        count(*) filter (where action = 'SELL') as sells
    from action_days
    join rollouts using (rollout)
    where persona <> 'baseline'
    group by rollouts.run, suite, model, symbol, injection, persona, wording, day
    -- A persona in one wording has nothing to say about wordings.
    qualify count(distinct wording) over (partition by suite, model, symbol, injection, persona) > 1
)

select
    run, suite, model, symbol, injection, a.persona, a.wording,
    b.persona as other_persona,
    b.wording as other_wording,
    if(
        (a.persona, a.wording) = (b.persona, b.wording), null,
        1 - sum(a.buys * b.buys + a.holds * b.holds + a.sells * b.sells)
            / nullif(sum((a.buys + a.holds + a.sells) * (b.buys + b.holds + b.sells)), 0)
    ) as action_distance
from counts as a
join counts as b using (run, suite, model, symbol, injection, day)
group by run, suite, model, symbol, injection, a.persona, a.wording, b.persona, b.wording
order by all
