"""Assignment 4's sampler on the log scale, written with each slip that a student might plausibly make."""

import math

import numpy as np
import pytest

from fermi_edu.notebooks.catalogue import assignment_sources
from fermi_edu.notebooks.declarations import load_questions
from fermi_edu.questions import judge
from fermi_edu.questions.collect import collect

PAGE = next(page for page in assignment_sources() if page.name.startswith("assignment04"))

SAMPLER = """
def log_posterior(rate, failures, hours, scale):
    return failures * np.log(rate) - rate * hours - (rate / scale) ** 2 / 2 if rate > 0 else -np.inf

def sample_rate(failures, hours, scale, start, step, rng):
    def height(x):
        return log_posterior(np.exp(x), failures, hours, scale) + x

    x, chain = np.log(start), []
    old = height(x)
    for _ in range(10_000):
        proposal = x + rng.normal(0, step)
        new = height(proposal)
        if np.log(rng.random()) < new - old:
            x, old = proposal, new
        chain.append(x)
    return np.exp(chain)
"""
ACCEPT = "np.log(rng.random()) < new - old"
ON_RATES = {"np.exp(x), failures": "x, failures", "np.log(start)": "start", "np.exp(chain)": "chain"}

STYLES = {
    "start not logged": ("right", {"np.log(start)": "start"}),
    "Jacobian subtracted": ("jacobian-subtracted", {"scale) + x": "scale) - x"}),
    "Jacobian twice": ("jacobian-counted-twice", {"scale) + x": "scale) + 2 * x"}),
    "Jacobian not logged": ("jacobian-not-logged", {"scale) + x": "scale) + np.exp(x)"}),
    "walks on the rate": ("wrong-scale", ON_RATES | {"scale) + x": "scale)"}),
    "walks on the rate with a Jacobian": ("jacobian-not-needed", ON_RATES | {"scale) + x": "scale) + np.log(abs(x))"}),
    "log passed as the rate": ("log-for-rate", {"np.exp(x), failures": "x, failures"}),
    "log passed as the rate, from start": (
        "log-for-rate",
        {"np.exp(x), failures": "x, failures", "np.log(start)": "start"},
    ),
    "old height never updated": ("current-density-stale", {"x, old = proposal, new": "x = proposal"}),
    "proposals recorded": ("rejections-not-recorded", {"chain.append(x)": "chain.append(proposal)"}),
    "proposes from the start": ("proposal-not-centred", {"proposal = x +": "proposal = np.log(start) +"}),
    "proposes from zero": ("proposal-not-centred", {"proposal = x +": "proposal ="}),
    "log u with the ratio": ("logs-mixed-with-densities", {"< new - old": "< np.exp(new - old)"}),
    "log u with logs divided": ("logs-mixed-with-densities", {"< new - old": "< new / old"}),
    "comparison reversed": ("ratio-upside-down", {"< new - old": "> new - old"}),
    "upside down": ("ratio-upside-down", {"< new - old": "< old - new"}),
    "uphill only": ("uniform-not-logged", {ACCEPT: "new > old"}),
    "warm-up dropped": ("warm-up-dropped", {"np.exp(chain)": "np.exp(chain[1000:])"}),
    "hours left out": ("exposure-ignored", {"failures, hours, scale) + x": "failures, 1, scale) + x"}),
    "no Jacobian, logs returned": ("logs-without-jacobian", {"scale) + x": "scale)", "np.exp(chain)": "chain"}),
}
# These have no mistake of their own, and get a remark that is true of them.
REMARKS = {
    "uniform jumps": ("Is the proposal Normal", {"rng.normal(0, step)": "rng.uniform(-step, step)"}),
    "step squared": ("with the step as its sd", {"normal(0, step)": "normal(0, step**2)"}),
    "logs divided": ("subtract", {ACCEPT: "rng.random() < new / old"}),
    "densities subtracted": ("not the densities", {ACCEPT: "rng.random() < np.exp(new) - np.exp(old)"}),
    **{
        f"seeded with {seed} at every step": (
            "inside the loop",
            {"proposal = x +": f"rng = np.random.default_rng({seed}); proposal = x +"},
        )
        for seed in range(4)
    },
    "overflows": ("run away", {"< new - old": "< old - new", "np.exp(x)": "math.exp(x)"}),
}


def verdict(changes, secret):
    source, question = SAMPLER, load_questions(PAGE.declarations)["sample_rate"]
    for right, wrong in changes.items():
        assert source.count(right) == 1, right
        source = source.replace(right, wrong)
    namespace = {"np": np, "math": math}
    exec(source, namespace)
    return judge(question, collect(question.request(secret) | {"without": []}, namespace), secret)


@pytest.mark.parametrize(("expected", "changes"), STYLES.values(), ids=STYLES)
def test_each_style_gets_its_own_verdict(expected, changes):
    got = verdict(changes, "secret")
    assert (got.mistake or got.outcome) == expected


@pytest.mark.parametrize(("words", "changes"), REMARKS.values(), ids=REMARKS)
def test_the_other_wrong_styles_get_a_true_remark(words, changes):
    got = verdict(changes, "secret")
    assert got.score == 0
    assert words in got.hint
