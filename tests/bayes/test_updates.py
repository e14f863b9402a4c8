import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import fermi_edu as fe

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
parameter = st.floats(-6, 12).map(np.exp)
rows = st.lists(st.tuples(st.integers(0, 1000), st.integers(20, 1000)), max_size=12)


@quick
@given(parameter, parameter, rows, st.randoms())
def test_batches_and_order_do_not_matter(first, second, data, random):
    for prior, update in [
        (fe.Beta(first, second), lambda prior, a, b: fe.beta_binom_posterior(prior, a, a + b)),
        (fe.Gamma(first, second), lambda prior, a, b: fe.gamma_poisson_posterior(prior, a, b / 7)),
        (fe.Normal(first, second), lambda prior, a, b: fe.normal_normal_posterior(prior, a / 3, b / 7)),
    ]:
        once = update(prior, *np.reshape(data, (-1, 2)).T)
        shuffled = np.reshape(random.sample(data, len(data)), (-1, 2)).T
        cut = random.randint(0, len(data))
        twice = update(update(prior, *shuffled[:, :cut]), *shuffled[:, cut:])
        assert twice.parameters == approx(once.parameters, rel=1e-12)


@quick
@given(st.sampled_from([fe.Beta, fe.Gamma, fe.Normal, fe.LogNormal]), parameter, parameter, st.floats(0.01, 0.999))
def test_an_hdi_is_never_wider_than_the_equal_tailed_interval(family, first, second, level):
    d = family(np.log(first), min(second, 20)) if family is fe.LogNormal else family(first, second)
    for x in d, fe.bf_draws(d, 50, rng=1):
        summary = fe.posterior_summary(x, level)
        assert np.ptp(summary.hdi) <= np.ptp(summary.ci) + 1e-12 * max(np.abs(summary.ci))


def calibration(draw_case):
    """If the truth comes from the prior and the data from the truth, its posterior rank is uniform."""
    rng = np.random.default_rng(7)
    return stats.kstest([post.cdf(truth) for truth, post in (draw_case(rng) for _ in range(1500))], "uniform").pvalue


def beta_case(rng, mistaken=False):
    truth = rng.beta(2, 7)
    return truth, fe.beta_binom_posterior(fe.Beta(2, 7), rng.binomial(12, truth), 24 if mistaken else 12)


def gamma_case(rng, mistaken=False):
    truth, exposure = rng.gamma(3, 1 / 2), np.array([0.5, 1, 3])
    return truth, fe.gamma_poisson_posterior(fe.Gamma(3, 2), rng.poisson(truth * exposure), 1 if mistaken else exposure)


def normal_case(rng, mistaken=False):
    truth, sds = rng.normal(10, 3), np.array([2, 4, 9])
    return truth, fe.normal_normal_posterior(fe.Normal(10, 3), rng.normal(truth, sds), sds**0.5 if mistaken else sds)


@pytest.mark.parametrize("case", [beta_case, gamma_case, normal_case])
def test_simulation_based_calibration(case):
    assert calibration(case) > 0.01
    assert calibration(lambda rng: case(rng, mistaken=True)) < 1e-4


def test_the_stored_likelihood_is_proportional_to_the_real_one():
    x = np.array([0.2, 0.4, 0.7])
    for post, likelihood in [
        (fe.beta_binom_posterior(fe.Beta(2, 3), 3, 10), stats.binom.pmf(3, 10, x)),
        (fe.gamma_poisson_posterior(fe.Gamma(2, 3), 4, 6), stats.poisson.pmf(4, 6 * x)),
        (
            fe.normal_normal_posterior(fe.Normal(2, 3), [0, 1], [1, 2]),
            stats.norm.pdf(0, x, 1) * stats.norm.pdf(1, x, 2),
        ),
    ]:
        ratio = post.likelihood.pdf(x) / likelihood
        assert ratio == approx(ratio[0])


@pytest.mark.parametrize(
    "wrap", [list, tuple, iter, np.array, np.float32, pd.Series, pd.DataFrame, lambda y: pd.Series(y, dtype="Int64")]
)
def test_data_in_any_container(wrap):
    assert fe.gamma_poisson_posterior(fe.Gamma(1, 1), wrap([2, 0, 5])) == fe.Gamma(8, 4)


@pytest.mark.parametrize("labels", [["cdf", "filled"], [1, 5], [7, 7]])
def test_a_column_with_any_labels_pairs_with_one_that_has_none(labels):
    assert fe.gamma_poisson_posterior(fe.Gamma(1, 1), pd.Series([2, 5], labels), pd.Series([1, 2])) == fe.Gamma(8, 4)


def test_outcomes_rounding_and_no_data():
    assert fe.beta_binom_posterior(fe.Beta(1, 1), [True, False, True], 1) == fe.Beta(3, 2)
    assert fe.beta_binom_posterior(fe.Beta(1, 1), 0.07 * 100, 100) == fe.Beta(8, 94)
    assert fe.beta_binom_posterior(fe.Beta(1, 2), 0, 0) == fe.Beta(1, 2)
    assert fe.gamma_poisson_posterior(fe.Gamma(1, 2), [0, 0], exposure=0) == fe.Gamma(1, 2)
    assert fe.normal_normal_posterior(fe.Normal(1, 2), [], 3) == fe.Normal(1, 2)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_normal_update_in_extreme_units(unit):
    post = fe.normal_normal_posterior(fe.Normal(0, 3 * unit), 25 * unit, 4 * unit)
    assert (post.mean / unit, post.sd / unit) == approx((9, 2.4))


def test_memory_is_a_small_multiple_of_the_data():
    y = np.ones(1_000_000)
    for update, prior in [
        (fe.beta_binom_posterior, fe.Beta(1, 1)),
        (fe.gamma_poisson_posterior, fe.Gamma(1, 1)),
        (fe.normal_normal_posterior, fe.Normal(0, 1)),
    ]:
        tracemalloc.start()
        update(prior, y, y)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 5 * y.nbytes
