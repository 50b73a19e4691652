-- One row per suite and kind of text that has near duplicates: how many pairs.
select suite, kind, count(*) as pairs
from near_duplicates
group by suite, kind
order by suite, kind
