"""Monte Carlo tolerances, held against SciPy's exact distributions and against simulation."""

import numpy as np
import pytest
from scipy import stats

import fermi_edu as fe
from fermi_edu.questions import Curve, draws_from, simulated_mean, simulated_probability, simulated_quantile


@pytest.mark.parametrize("p", [0.0, 1e-5, 0.003, 0.2, 0.5, 0.999, 1.0])
@pytest.mark.parametrize("n", [100, 20_000])
def test_a_right_probability_fails_less_than_once_in_a_billion(p, n):
    target, counts = simulated_probability(p, n), np.arange(n + 1)
    rejected = (counts / n < target.low) | (counts / n > target.high)
    assert stats.binom.pmf(counts[rejected], n, p).sum() <= 1e-9
    assert target.accepts(p)
    assert target.high - target.low < 14 * np.sqrt(p * (1 - p) / n) + 12 / n


@pytest.mark.parametrize("share", [0.05, 0.5, 0.975])
def test_a_right_quantile_fails_less_than_once_in_a_billion(share):
    n, law = 10_000, stats.gamma(3)
    target = simulated_quantile(law, share, n)
    # A sample quantile is under a limit only if that share of the draws is.
    too_low = stats.binom.sf(np.floor(share * (n - 1)), n, law.cdf(target.low))
    too_high = stats.binom.cdf(np.ceil(share * (n - 1)), n, law.cdf(target.high))
    assert too_low + too_high <= 1e-9
    assert not target.accepts(float(law.ppf(share - 0.04)))


@pytest.mark.parametrize("law", [stats.gamma(3, scale=2), stats.poisson(0.7), stats.nbinom(30, 0.2)])
def test_the_chance_that_right_draws_fail_is_within_the_stated_risk(law):
    n = 2_000
    target = draws_from(law, n)
    for point in target.below:
        single = type(target)(n, {point: target.below[point]})
        # Only the count below the point matters, so every possible sample can be tried.
        rejected = [k for k in range(n + 1) if not single.matches(np.where(np.arange(n) < k, point, point + 1))]
        assert stats.binom.pmf(rejected, n, law.cdf(point)).sum() <= single.risk()


def test_right_draws_pass_and_near_misses_fail():
    rng, n = np.random.default_rng(0), 20_000
    grid = np.linspace(0, 12, 2000)
    for law in (fe.Gamma(30, 8), Curve(grid, stats.gamma.cdf(8 * grid, 30)), rng.gamma(30, 1 / 8, 20 * n)):
        target = draws_from(law, n)
        for _ in range(30):
            assert target.accepts(rng.gamma(30, 1 / 8, n))
            assert target.accepts(np.sort(rng.gamma(30, 1 / 8, 3 * n)))
            assert not target.accepts(rng.gamma(30, 1 / 7.5, n))
            assert not target.accepts(rng.gamma(15, 1 / 4, n))
        assert not target.accepts(rng.gamma(30, 1 / 8, n - 1))
        assert not target.accepts(np.full(n, 30 / 8))


def test_draws_on_a_lattice_pass_however_they_are_scaled():
    rng = np.random.default_rng(0)
    target = draws_from(rng.binomial(30, 0.4, 200_000) / 10, 10_000)
    assert target.accepts(rng.binomial(30, 0.4, 10_000) * 0.1)


def test_the_margin_for_a_mean_holds_at_the_stated_skewness():
    n = 400  # An exponential draw has skewness 2, which is sqrt(n) / 10. The mean of n is a Gamma.
    target, mean = simulated_mean(1, 1, n), stats.gamma(n, scale=1 / n)
    assert mean.cdf(target.low) + mean.sf(target.high) <= 1e-9
