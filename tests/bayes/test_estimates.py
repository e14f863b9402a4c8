import math
import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import fermi_edu as fe


@pytest.mark.parametrize("x", [fe.Beta(2, 3), fe.Gamma(2, 3), fe.Normal(2, 3), fe.LogNormal(2, 3)], ids=repr)
def test_a_quantity_used_twice_is_one_quantity(x):
    assert fe.bf_draws(2 * x - x, 50, rng=1) == approx(fe.bf_draws(x, 50, rng=1))
    assert not fe.bf_draws(x - x).any()
    assert not fe.bf_draws(pickle.loads(pickle.dumps(x - x))).any()
    assert fe.bf_draws((3 * x + 1) / 3 - x, 50) == approx(1 / 3)
    assert fe.bf_fermi_simulate({"a": x, "b": 4 * x}, lambda a, b: b / a, 50).draws == approx(4)


def test_equal_parameters_are_still_two_quantities():
    assert fe.bf_draws(fe.Normal(0, 1) - fe.Normal(0, 1), 50_000, rng=1).std() == approx(2**0.5, rel=0.02)
    assert (fe.LogNormal(0, 3) / fe.LogNormal(0, 3)).sigma == approx(3 * 2**0.5)


def test_exact_arithmetic():
    rate, level, a, b = fe.Gamma(3, 2), fe.Normal(4, 2), fe.LogNormal(1, 3), fe.LogNormal(2, 4)
    assert (rate * 4, np.float64(4) * rate, rate / 2) == (fe.Gamma(3, 0.5), fe.Gamma(3, 0.5), fe.Gamma(3, 4))
    assert (level * 3, -level) == (fe.Normal(12, 6), fe.Normal(-4, 2))
    assert (a * b, a / b, a * a, np.sqrt(b)) == (
        fe.LogNormal(3, 5),
        fe.LogNormal(-1, 5),
        fe.LogNormal(2, 6),
        fe.LogNormal(1, 2),
    )
    assert 1 / a == fe.LogNormal(-1, 3)
    assert 2 * rate - rate is rate
    assert a * b / b is a
    assert stats.kstest(np.log(fe.bf_draws(2 * a / b, rng=1)), stats.norm(math.log(2) - 1, 5).cdf).pvalue > 1e-3
    assert fe.bf_draws((a * b + 1) / b - a - 1 / b, 50, rng=1) == approx(0, abs=1e-6)


@pytest.mark.parametrize(
    "formula",
    [
        lambda g, n, w: -2 * g + 1 - n,
        lambda g, n, w: 1 / g + g**2 / 2**n,
        lambda g, n, w: (n**2) ** 0.5 + abs(n) * g,
        lambda g, n, w: np.maximum(n, 0) + np.log(g) * 0 * w,
        lambda g, n, w: (-w) ** 2 - 3 * w / w + n * g,
    ],
)
def test_arithmetic_matches_the_same_formula_on_draws(formula):
    parts = {"g": fe.Gamma(3, 2), "n": fe.Normal(0, 1), "w": fe.LogNormal(0, 1)}
    result = fe.bf_fermi_simulate(
        {**parts, "built": formula(**parts)}, lambda built, **rest: built - formula(**rest), 99
    )
    assert result.draws == approx(0, abs=1e-9)


def test_an_estimate_shows_its_summary_or_what_is_wrong():
    estimate = fe.Normal(100, 1) + 5
    assert "105.0" in repr(estimate) and "105.0" in estimate._repr_html_()
    assert "infinite or not a number" in repr(np.log(fe.Normal(0, 1)))


def test_a_long_sum():
    total = sum(fe.Normal(1, 1) for _ in range(3000))
    assert fe.bf_draws(total, 200, rng=1).mean() == approx(3000, abs=20)


def test_use_prior_goes_to_the_start_of_the_chain():
    prior = fe.Gamma(4, 2)
    first, second = (fe.gamma_poisson_posterior(fe.gamma_poisson_posterior(prior, 50), 70) for _ in range(2))
    rescaled = fe.gamma_poisson_posterior(10 * first, 999)
    parts = {"a": first, "b": second, "month": 30 * first, "rescaled": rescaled}
    inputs = fe.bf_fermi_simulate(parts, lambda **given: given["a"], use="prior", rng=1).inputs
    assert stats.kstest(inputs["a"], stats.gamma(4, scale=0.5).cdf).pvalue > 1e-3
    assert stats.kstest(inputs["rescaled"], stats.gamma(4, scale=5).cdf).pvalue > 1e-3
    assert inputs["month"] == approx(30 * inputs["a"])
    assert abs(np.corrcoef(inputs["a"], inputs["b"])[0, 1]) < 0.04


@pytest.mark.parametrize("rows", [300, 1000, 5000])
def test_rows_of_a_table_stay_together(rows):
    table = pd.DataFrame({"a": np.arange(rows), "b": -np.arange(rows), "label": "spare"})
    assert not fe.bf_fermi_simulate(table, lambda a, b: a + b, 1000).draws.any()
    result = fe.bf_fermi_simulate({**table, "c": 2}, lambda a, c: a * c, 1000, rng=1)
    assert np.unique(result.draws).size == result.n_independent == min(rows, 1000)
    assert result.inputs["c"].tolist() == [2] * 1000


def test_draws_made_with_the_same_seed_are_not_tied_together():
    earlier = fe.bf_fermi_simulate({"x": fe.Normal(0, 1)}, lambda x: x, rng=1)
    for component in earlier, earlier.draws:
        result = fe.bf_fermi_simulate({"y": fe.Normal(0, 1), "x": component}, lambda x, y: x - y, rng=1)
        assert result.draws.std() == approx(2**0.5, rel=0.03)


def test_functions_written_for_single_numbers():
    def in_place(a, b):
        a *= 2
        return a + b

    for fun, expected in [
        (lambda a, b: a if a > b else b, np.maximum),
        (lambda a, b: math.log(a) + b, lambda a, b: np.log(a) + b),
        (lambda a, b: np.mean([a, b]), lambda a, b: (a + b) / 2),
        (in_place, lambda a, b: 2 * a + b),
    ]:
        result = fe.bf_fermi_simulate({"a": fe.Gamma(2, 1), "b": fe.Normal(2, 1)}, fun, 50)
        assert result.draws == approx(expected(*result.inputs.values()))


def test_a_function_may_add_chance_of_its_own():
    rng = np.random.default_rng(1)
    result = fe.bf_fermi_simulate({"p": fe.Beta(1, 1), "n": 10}, lambda p, n: rng.binomial(n, p), rng=2)
    assert result.draws.var() == approx(10, rel=0.05)


@pytest.mark.parametrize("rho", [-1, -0.5, 0, 0.8, 1])
def test_rank_correlation_keeps_each_distribution(rho):
    a, b = fe.Beta(2, 9), fe.between(1, 1000)
    parts = {"a": a, "b": 2 * b, "twice_a": 2 * a}
    inputs = fe.bf_fermi_simulate(
        parts, lambda **given: given["a"], 50_000, rng=1, correlation={("a", "b"): rho}
    ).inputs
    assert stats.spearmanr(inputs["a"], inputs["b"]).statistic == approx(rho, abs=4 * (1.001 - rho**2) / 50_000**0.5)
    assert stats.kstest(inputs["b"] / 2, b.to_scipy().cdf).pvalue > 1e-3
    assert np.array_equal(inputs["twice_a"], 2 * inputs["a"])


def shares(fun, n_draws=40_000, **components):
    return fe.bf_sensitivity(fe.bf_fermi_simulate(components, fun, n_draws, rng=1))


def test_shares_of_a_product_are_shares_of_the_log_variance():
    result = shares(
        lambda a, b, c, k: k * a * b / c, a=fe.LogNormal(0, 1), b=fe.LogNormal(5, 3), c=fe.LogNormal(9, 2), k=7
    )
    assert result.shares == approx({"b": 9 / 14, "c": 4 / 14, "a": 1 / 14}, abs=0.015)
    assert list(result.table.index) == ["b", "c", "a"]


def test_sensitivity_sees_a_function_that_rises_and_falls():
    result = shares(lambda x, y, z: np.cos(x) + y, x=fe.Normal(0, 2), y=fe.Normal(0, 0.1), z=fe.Normal(0, 1))
    assert result.most_important == "x"
    assert result.shares["x"] > 0.8
    assert result.shares["z"] < 0.005
    assert np.ptp(result.swings["x"]) > 1.5


def test_sensitivity_to_a_yes_or_no_column():
    result = shares(lambda flag, y: flag + y, flag=np.arange(40_000) % 2, y=fe.Normal(0, 1))
    assert result.shares == approx({"y": 0.8, "flag": 0.2}, abs=0.015)


def test_sensitivity_says_when_components_matter_only_together():
    assert "acting together" in repr(shares(lambda a, b: a * b, a=fe.Normal(0, 1), b=fe.Normal(0, 1)))


def test_scenario_table():
    table = fe.bf_compare_scenarios({"exact": fe.Normal(5, 1), "drawn": fe.Normal(5, 1) + 2}, 0.95, rng=1).table
    assert table.loc["exact"].to_dict() == approx(
        {"median": 5, "lower": 3.040036, "upper": 6.959964, "mean": 5, "sd": 1}
    )
    assert table.loc["drawn"].tolist() == approx([7, 5.04, 8.96, 7, 1], abs=0.1)


def test_names_stay_text_in_a_notebook():
    assert "&lt;b&gt;" in fe.bf_compare_scenarios({"<b>": fe.Beta(1, 2)})._repr_html_()
