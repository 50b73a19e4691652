-- One row per rated response and judge (null: the panel): its score beside the raters'.
-- A judge's score is a mean over all criteria, so a reply needs a label on each to be compared.
with criteria as (
    select suite, task, count(distinct criterion) as criteria
    from rubrics
    group by suite, task
),

criterion_means as (
    select suite, task, reply_id, avg(score) as score
    from labels
    group by suite, task, reply_id, criterion
),

rated as (
    select suite, reply_id, avg(score) as rater_score
    from criterion_means
    join criteria using (suite, task)
    group by suite, reply_id, criteria
    having count(*) = criteria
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
