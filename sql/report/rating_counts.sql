-- One row per suite whose logs hold users' ratings: how many, and whether any label is of one
-- criterion, which no rating is.
select
    suite,
    count(*) as ratings,
    suite in (select suite from labels where criterion is not null) as by_criterion
from log_ratings
group by suite
