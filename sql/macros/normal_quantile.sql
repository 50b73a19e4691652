-- The normal deviate with the chance `tail` above it, for a tail up to 0.5, to within 0.00045
-- (Abramowitz and Stegun, 26.2.23).
create macro normal_quantile(tail) as
list_transform(
    [sqrt(-2 * ln(tail))],
    lambda t: t - (2.515517 + 0.802853 * t + 0.010328 * t ^ 2)
        / (1 + 1.432788 * t + 0.189269 * t ^ 2 + 0.001308 * t ^ 3)
)[1]
