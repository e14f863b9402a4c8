import math

import numpy as np
import pytest
from scipy import special, stats
from support.samplers import ASSIGNMENT, TRIALS, drawn_in_advance, logs_divided, textbook, upside_down, verdicts

import fermi_edu.questions
from fermi_edu.questions import judge, metropolis_chain
from fermi_edu.questions.collect import collect


def normal(x):
    return -(x**2) / 2


@pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial[0])
def test_samplers_as_learners_write_them_get_their_verdict(trial):
    name, _, _, expected = trial
    assert verdicts(range(3), [trial]) == {name: {expected: 3}}


@pytest.mark.parametrize("step", [1, 2.4, 5])
def test_the_limits_centre_on_the_exact_values_for_a_normal(step):
    target = metropolis_chain(normal, 0.5, step, 10_000)
    assert np.mean(target.repeats) == pytest.approx(1 - 2 / np.pi * np.arctan(2 / step), abs=0.001)
    for point, limits in target.below.items():
        assert np.mean(limits) == pytest.approx(special.ndtr(point), abs=0.001)


def test_the_limits_lie_about_eight_standard_errors_out_in_real_chains():
    target, rng = metropolis_chain(normal, 0.5, 2, 5000), np.random.default_rng(1)
    chains = np.full((5001, 500), 0.5)
    for i in range(5000):
        proposal = rng.normal(chains[i], 2)
        chains[i + 1] = np.where(np.log(rng.random(500)) < normal(proposal) - normal(chains[i]), proposal, chains[i])
    statistics = [np.diff(chains, axis=0) == 0, *(chains <= point for point in target.below)]
    for (low, high), values in zip([target.repeats, *target.below.values()], statistics, strict=True):
        assert 7.5 < (high - low) / 2 / values.mean(axis=0).std() < 9.5


@pytest.mark.parametrize(
    ("spoil", "remark"),
    [
        (lambda chain, rng: np.sort(chain), "too slowly"),
        (lambda chain, rng: rng.normal(size=10_000), "too seldom"),
        (lambda chain, rng: textbook(normal, 0.5, 4, 10_000, rng), "too often"),
        (lambda chain, rng: 1.5 * chain, "do not follow"),
        (lambda chain, rng: chain + 0.3, "do not follow"),
    ],
)
def test_each_test_catches_what_the_others_let_through(spoil, remark):
    target, rng = metropolis_chain(normal, 0.5, 2, 10_000), np.random.default_rng(2)
    chain = drawn_in_advance(normal, 0.5, 2, 10_000, rng)
    assert target.accepts(chain)
    assert remark in target.remark(np.asarray(spoil(chain, rng)))


@pytest.mark.parametrize("exp", [math.exp, np.exp])
@pytest.mark.parametrize("walk", [upside_down, logs_divided])
def test_a_chain_that_runs_away_is_told_so_even_if_it_overflows(walk, exp):
    def sample_rate(failures, hours, scale, start, step, rng):
        def height(log_rate):
            return (failures + 1) * log_rate - exp(log_rate) * hours - (exp(log_rate) / scale) ** 2 / 2

        return np.exp(walk(height, math.log(start), step, 10_000, rng))

    verdict = judge(ASSIGNMENT, collect(ASSIGNMENT.request("a"), {"sample_rate": sample_rate}), "a")
    assert verdict.score == 0
    assert "away from the peak" in verdict.hint


def test_a_density_with_an_edge():
    def gamma(x):
        return stats.gamma.logpdf(x, 3)

    target = metropolis_chain(gamma, 2, 3, 10_000)
    chain = textbook(lambda x: 2 * np.log(x) - x if x > 0 else -np.inf, 2, 3, 10_000, np.random.default_rng(3))
    assert target.accepts(np.array(chain))


def test_the_public_example_judges_as_the_target_does():
    public = eval(metropolis_chain(normal, 0.5, 2, 10_000).source(), vars(fermi_edu.questions).copy())
    chain = drawn_in_advance(normal, 0.5, 2, 10_000, np.random.default_rng(4))
    assert public.accepts(chain)
    assert not public.accepts(np.sort(chain))
    assert "every step recorded" in public.form_fault(chain[:4000])
    assert "NaN" in public.form_fault(chain * np.nan)


@pytest.mark.parametrize(
    ("start", "step", "n", "message"),
    [(0, 2, 1000, "too few to judge"), (0, 0.01, 10_000, "die away"), (20, 2, 10_000, "start must lie")],
)
def test_a_question_that_cannot_be_judged_is_refused(start, step, n, message):
    with pytest.raises(ValueError, match=message):
        metropolis_chain(normal, start, step, n)
