-- The normal deviate that is as rare as `total`, a sum with mean 0 and the given second and third
-- cumulants. The sum is taken to be a shifted gamma, by Wilson and Hilferty's cube root. With no
-- skew it is total / sd, and with no variation 0.
create macro normal_score(total, second, third) as
case
    when second < 1e-12 then 0
    when third < 1e-6 * second ^ 1.5 then total / sqrt(second)
    else 6 * second ^ 1.5 / third * (cbrt(1 + third * total / (2 * second ^ 2)) - 1)
        + third / (6 * second ^ 1.5)
end
