-- The t and beta distributions in plain SQL, so that the interval macros work in any DuckDB client.
-- A run's own tables use SciPy's, which are faster and which a test holds these to.
--
-- All of it is done on the logit of a beta variable, whose density is smooth and log-concave.
-- A lambda's names start with _, as they would hide a caller's column of the same name.

create macro logit_beta_log_density(x, a, b) as
    a * least(x, 0) - b * greatest(x, 0) - (a + b) * ln(1 + exp(-abs(x)))
    + lgamma(a + b) - lgamma(a) - lgamma(b);

-- The chance below x over the density at x, for an x that is not far above the mode. It is the
-- trapezoid rule over t, at the distances exp(t - exp(-t)) below x, in units of the spread.
create macro logit_beta_tail_ratio(x, a, b) as
    sqrt(1 / a + 1 / b) / 16 * list_sum(list_transform(
        list_transform(range(-56, 129), lambda _step: _step / 16),
        lambda _t: (1 + exp(-_t)) * exp(
            _t - exp(-_t)
            + logit_beta_log_density(x - sqrt(1 / a + 1 / b) * exp(_t - exp(-_t)), a, b)
            - logit_beta_log_density(x, a, b)
        )
    ));

-- For a share up to a half. Newton's method on the log of the chance, starting at the mode.
create macro logit_beta_quantile(share, a, b) as
    list_reduce(
        list_transform(range(12), lambda _step: ln(a / b)),
        lambda _x, _next: list_transform(
            [logit_beta_tail_ratio(_x, a, b)],
            lambda _ratio: _x - _ratio * (ln(_ratio / share) + logit_beta_log_density(_x, a, b))
        )[1]
    );

create macro beta_quantile(share, a, b) as
    list_transform(
        [{p: share::double, a: a::double, b: b::double}],
        lambda _of: 1 / (1 + exp(case
            when _of['p'] > 0.5 then logit_beta_quantile(1 - _of['p'], _of['b'], _of['a'])
            else -logit_beta_quantile(_of['p'], _of['a'], _of['b'])
        end))
    )[1];

-- Student's t is sqrt(df) * sinh(x / 2), where x is the logit of a beta(df / 2, df / 2).
create macro t_quantile(share, df) as
    list_transform(
        [{p: share::double, half: df::double / 2}],
        lambda _of: sign(0.5 - _of['p']) * sqrt(2 * _of['half']) * sinh(
            logit_beta_quantile(least(_of['p'], 1 - _of['p']), _of['half'], _of['half']) / 2
        )
    )[1];

create macro t_cdf(t, df) as
    list_transform(
        [{above: (t > 0)::int, x: -2 * asinh(abs(t) / sqrt(df)), half: df::double / 2}],
        lambda _of: _of['above'] + (1 - 2 * _of['above'])
            * logit_beta_tail_ratio(_of['x'], _of['half'], _of['half'])
            * exp(logit_beta_log_density(_of['x'], _of['half'], _of['half']))
    )[1];
