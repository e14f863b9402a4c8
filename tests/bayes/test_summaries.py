import numpy as np
import pytest
from pytest import approx
from scipy import signal

import fermi_edu as fe
from fermi_edu.bayes.display import rounded


def figures(summary):
    return [summary.mean, summary.median, summary.sd, *summary.ci, *summary.hdi]


def test_the_stated_error_is_how_much_repeated_runs_vary():
    rng = np.random.default_rng(1)
    runs = [fe.posterior_summary(rng.gamma(5, size=3000)) for _ in range(150)]
    seen = np.std([figures(run) for run in runs], axis=0)
    stated = np.mean([figures(run.mc_error) for run in runs], axis=0)
    assert stated[:5] == approx(seen[:5], rel=0.2)
    assert stated[5:] == approx(seen[5:], rel=0.4)  # the HDI's error has no formula, and is rougher


def test_a_sticky_chain_has_a_larger_error():
    chain = signal.lfilter([1], [1, -0.95], np.random.default_rng(1).normal(size=30_000))
    true_error = 1 / (1 - 0.95) / 30_000**0.5
    assert fe.posterior_summary(chain).mc_error.mean == approx(true_error, rel=0.4)


def test_repeating_a_short_table_buys_no_precision():
    column = np.random.default_rng(1).normal(size=100)
    summary = fe.posterior_summary(fe.bf_fermi_simulate({"x": column}, lambda x: x, rng=1))
    assert summary.mc_error.mean == approx(column.std() / 10, rel=0.01)


def test_digits_follow_the_error():
    few, many = (fe.posterior_summary(fe.bf_draws(fe.Normal(500, 20), n, rng=1)) for n in (100, 100_000))
    assert few.text("mean") == f"{few.mean:.0f}"  # the error is 2
    assert many.text("mean") == f"{many.mean:.2f}"  # the error is 0.06


def test_exact_summaries_show_four_digits_or_enough_for_a_narrow_interval():
    assert fe.posterior_summary(fe.Normal(299_850, 8), 0.95).text("ci") == "299,834.3 to 299,865.7"
    assert fe.posterior_summary(fe.between(1, 1e10)).text("mean") == "4.348e+15"


def test_a_mean_that_does_not_exist_is_not_shown():
    assert "unstable" in repr(fe.posterior_summary(1 / fe.Normal(0.5, 1), rng=1))
    assert not fe.posterior_summary(fe.bf_draws(fe.between(1, 10), rng=1)).heavy_tailed
    assert not fe.posterior_summary(np.arange(5000) < 5).heavy_tailed


@pytest.mark.parametrize("n", [2, 7, 4000])
def test_figures_from_draws_are_numpys(n):
    draws = np.random.default_rng(n).gamma(2, size=n) + 1e6
    summary = fe.posterior_summary(draws, 0.8)
    assert (summary.median, *summary.ci) == approx(np.quantile(draws, [0.5, 0.1, 0.9]), rel=1e-14)
    assert (summary.mean, summary.sd) == approx((draws.mean(), draws.std(ddof=1)), rel=1e-12)


def test_hdi_of_draws_is_the_shortest_window():
    assert fe.hdi([50, 1, 2, 3, 4, 5, 6, 7, 20, -30], 0.7) == (1, 7)


@pytest.mark.parametrize(
    ("value", "precision", "text"),
    [
        (1234.5, 20, "1,230"),
        (0.123456, 0.001, "0.123"),
        (-0.004, 0.1, "0.0"),
        (3.456e-9, 2e-11, "3.46e-09"),
        (7.0, 0, "7"),
    ],
)
def test_rounded(value, precision, text):
    assert rounded(value, precision) == text
