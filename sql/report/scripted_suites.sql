-- One row per suite whose questions come from a script.
select distinct suite from items where move is not null
