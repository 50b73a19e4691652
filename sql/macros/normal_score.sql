-- The normal deviate that is about as rare as `total`, a sum with mean 0 and the given second and
-- third cumulants. It is the signed root of the deviance of a scaled Poisson count with those
-- cumulants, which suits a few rare, deep falls. With no skew it is total / sd.
create macro normal_score(total, second, third) as
case
    when second < 1e-12 then 0
    when total * third < 1e-4 * second ^ 2 then total / sqrt(second)
    else sqrt(
        2 * second / third
        * ((second ^ 2 / third + total) * ln(1 + total * third / second ^ 2) - total)
    )
end
