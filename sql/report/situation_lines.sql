-- One row per line of a script that was a situation or its twin, with the rounds that it came in.
select
    suite, coalesce(twin_of, kind) as kind, twin_of is not null as twin, question,
    list(distinct round order by round) as rounds
from situations
join responses using (suite, model, item_id, round)
where called_for and fixed and move is not null and question <> ''
group by all
order by all
