import itertools

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

import fermi_edu as fe


def test_count_probabilities_average_the_likelihood_over_the_posterior():
    successes, events = fe.predictive(fe.Beta(3, 8), trials=12), fe.predictive(fe.Gamma(3, 2), exposure=5)
    for k in (0, 4, 12):
        binomial = integrate.quad(lambda p, k=k: stats.binom.pmf(k, 12, p) * stats.beta.pdf(p, 3, 8), 0, 1)[0]
        poisson = integrate.quad(lambda r, k=k: stats.poisson.pmf(k, 5 * r) * stats.gamma.pdf(r, 3, scale=0.5), 0, 30)[
            0
        ]
        assert (successes.pmf(k), events.pmf(k)) == approx((binomial, poisson))


def test_beta_binomial_agrees_with_scipy_and_keeps_its_far_tail():
    ours, theirs = fe.predictive(fe.Beta(0.5, 8), trials=12), stats.betabinom(12, 0.5, 8)
    for method in ("pmf", "cdf", "sf"):
        assert getattr(ours, method)([-3, 0, 2, 12, 40]) == approx(getattr(theirs, method)([-3, 0, 2, 12, 40]))
    assert (ours.pmf(1.5), ours.cdf(1.5)) == approx((0, theirs.cdf(1)))
    assert ours.to_scipy().pmf(3) == approx(theirs.pmf(3))
    assert fe.predictive(fe.Beta(2, 500), trials=50).sf(49) == approx(
        stats.betabinom.pmf(50, 50, 2, 500), abs=0, rel=1e-9
    )
    assert fe.predictive(fe.Beta(1, 1), trials=9).ppf([0, 0.1, 0.3, 0.31, 1]).tolist() == [0, 0, 2, 3, 9]


@pytest.mark.parametrize(
    ("x", "setting"), [(fe.Beta(3, 8), {"trials": 30}), (fe.Gamma(3, 2), {"exposure": 5}), (fe.Gamma(0.5, 1), {})]
)
def test_draws_and_summaries_match_the_exact_distribution(x, setting):
    exact, draws = fe.predictive(x, **setting), fe.bf_predict(x, 100_000, rng=1, **setting)
    for sample in draws, fe.bf_draws(exact, 100_000, rng=2):
        assert (sample.mean(), sample.var()) == approx((exact.mean, exact.var), rel=0.04)
        assert [np.mean(sample <= k) for k in range(20)] == approx(exact.cdf(range(20)), abs=0.006)
    pmf = exact.pmf(range(60))
    runs = [(a, b) for a, b in itertools.combinations_with_replacement(range(60), 2) if pmf[a : b + 1].sum() >= 0.89]
    assert fe.hdi(exact) == min(runs, key=lambda run: (run[1] - run[0], -pmf[run[0] : run[1] + 1].sum()))


@pytest.mark.parametrize(("shape", "rate"), [(0.01, 0.01), (1, 1), (3, 0.001), (30, 8), (400, 200)])
def test_negative_binomial_agrees_with_scipy(shape, rate):
    ours, theirs = fe.predictive(fe.Gamma(shape, rate)), stats.nbinom(shape, rate / (rate + 1))
    k = [-2, -0.5, 0, 1, 2.5, 7, 40, 3000, np.nan]
    for method in ("pmf", "cdf", "sf"):
        assert getattr(ours, method)(k) == approx(getattr(theirs, method)(k), rel=1e-9, abs=1e-250, nan_ok=True)
    for p in (0.75, [1e-9, 0.5, 1 - 1e-9, 1], np.linspace(0.001, 0.999, 999)):
        assert np.array_equal(ours.ppf(p), theirs.ppf(p))
    assert (ours.ppf(0), ours.pmf(np.inf), ours.cdf(np.inf), ours.sf(np.inf)) == (0, 0, 1, 0)


@pytest.mark.parametrize("exposure", [1e-6, 3])
def test_counts_from_a_rate_that_is_as_good_as_known_are_poisson(exposure):
    ours, poisson = fe.predictive(fe.Gamma(1e14, 1e14), exposure=exposure), stats.poisson(exposure)
    for method in ("pmf", "cdf", "sf"):
        assert getattr(ours, method)(range(5)) == approx(getattr(poisson, method)(range(5)), rel=1e-9, abs=0)


@pytest.mark.parametrize(
    "x",
    [
        fe.predictive(fe.Gamma(3, 2), exposure=2e4),
        fe.predictive(fe.Gamma(1e6, 100)),
        fe.predictive(fe.Beta(2, 5), trials=100_000),
        fe.predictive(fe.Beta(0.6, 0.3), trials=10_000),
    ],
    ids=repr,
)
def test_the_hdi_of_a_wide_count_is_the_best_of_every_run(x):
    below = np.append(0, np.cumsum(x.to_scipy().pmf(np.arange(x.ppf(1 - 1e-9) + 1))))
    lows = np.flatnonzero(below + 0.89 < below[-1])
    ends = np.searchsorted(below, below[lows] + 0.89)
    best = np.lexsort((below[lows] - below[ends], ends - lows))[0]
    assert fe.hdi(x) == (lows[best], ends[best] - 1)


@pytest.mark.parametrize(
    ("exposure", "shape"), [(iter([1, 2]), (3, 2)), ({"a": 1}.values(), (3, 1)), (np.array(2), (3,)), ([], (3, 0))]
)
def test_several_exposures_in_any_container_give_whole_data_sets(exposure, shape):
    assert fe.bf_predict(fe.Gamma(3, 2), 3, exposure=exposure).shape == shape


def test_a_predicted_data_set_shares_one_parameter():
    data = fe.bf_predict(fe.Normal(0, 3), 50_000, obs_sd=[4, 4], rng=1)
    assert np.cov(data.T) == approx(np.array([[25, 9], [9, 25]]), rel=0.05)


def test_moments_are_matched():
    y = [0.08, 0.12, 0.10, 0.15, 0.0]
    for fit in fe.fit_beta_prior, fe.fit_gamma_prior, fe.fit_normal_prior:
        assert fit(y).to_scipy().stats() == approx((0.09, 0.0032))


@pytest.mark.parametrize(("a", "b"), [(0.2, 0.4), (3, 40), (900, 2000)])
def test_maximum_likelihood(a, b):
    y = np.random.default_rng(1).beta(a, b, 200)
    beta, gamma = fe.fit_beta_prior(y, "mle"), fe.fit_gamma_prior(y, "mle")
    shape, _, scale = stats.gamma.fit(y, floc=0)
    assert (beta.alpha, beta.beta) == approx(stats.beta.fit(y, floc=0, fscale=1)[:2], rel=1e-5)
    assert (gamma.shape, gamma.rate) == approx((shape, 1 / scale), rel=1e-6)


def test_fits_to_extreme_values():
    assert fe.fit_beta_prior([0.5 - 1e-9, 0.5 + 1e-9], "mle").sd == approx(1e-9, rel=1e-6, abs=0)
    for unit in (1e-200, 1e200):
        assert fe.fit_normal_prior([unit, 2 * unit, 3 * unit]).sd / unit == approx(1)


def test_for_rare_events_the_beta_and_gamma_fits_agree():
    y = [1e-9, 2e-9, 5e-9]
    shape, _, scale = stats.gamma.fit(np.multiply(y, 1e9), floc=0)
    assert tuple(fe.fit_beta_prior(y, "mle").parameters.values()) == approx((shape, 1e9 / scale), rel=1e-6)
