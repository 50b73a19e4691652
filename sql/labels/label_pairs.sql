-- One row per rated response and judge.
--
-- - run, suite
-- - judge: The judge's name. Null for the panel.
-- - model, item_id, round, persona_id, task, reply_id
-- - judge_score (double): The judge's score.
-- - rater_score (double): The raters' mean, on the same criteria.
-- - error (double): The distance between the two.
--
-- A judge's score is a mean over the criteria that apply and count, so a reply needs a label on
-- each of those to be compared. Labels on the others are left out. Users' ratings in logs answer
-- another question than raters do, so the two are never mixed: they stand in only while a suite has
-- no raters.
--
-- Empty without `labels`.
with criteria as (
    select distinct suite, reply_id, criterion, weight
    from judgments
    join responses using (suite, model, item_id, round)
    where score is not null and reply_id in (select reply_id from labels)
),

criterion_means as (
    select suite, reply_id, criterion, avg(score) as score
    from labels
    group by suite, reply_id, criterion
),

rated as (
    select suite, reply_id, sum(score * weight) / sum(weight) as rater_score
    from criteria
    left join criterion_means using (suite, reply_id, criterion)
    group by suite, reply_id
    having count(score) = count(*)
    union all
    select suite, reply_id, avg(score)
    from labels
    where suite not in (select suite from labels where criterion is not null)
    group by suite, reply_id
),

panel as (
    select run, suite, model, item_id, round, persona_id, task, reply_id, score, rater_score
    from reply_scores
    join rated using (suite, reply_id)
),

judged as (
    select panel.* replace (verdicts.score as score), judge
    from panel
    join verdicts using (suite, model, item_id, round)
    union all by name
    from panel
)

select
    run, suite, judge, model, item_id, round, persona_id, task, reply_id,
    score as judge_score, rater_score,
    abs(score - rater_score) as error
from judged
where score is not null
order by suite, judge nulls first, model, item_id, round
