"""The calibration game, its quantities and its scoring rule."""

import numpy as np
import pytest

from fermi_edu import datasets
from fermi_edu.explorers.calibration import calibration_game
from fermi_edu.explorers.quantities import CONSTANTS, interval_penalty, quantities

WELL_KNOWN = {
    "heaviest": 6300,
    "Nile": 91.9,
    "horse": 196,
    "applications": 4526,
    "coal": 191,
    "flipper": 190,
    "Michelson": 450,
    "selective": 100 * 46 / 714,
    "light take": 499,
    "all the air": 10_332,
    "barrel": 159,
    "proton": 1836,
    "Calorie": 427,
    "acre": 4047,
    "light year": 63_241,
    "black surface": 419,
    "sound": 1225,
    "molecules": 2.687e7,
}


@pytest.mark.parametrize(("words", "value"), WELL_KNOWN.items())
def test_true_values_agree_with_well_known_figures(words, value):
    (quantity,) = [quantity for quantity in quantities() if words in quantity.question]
    assert quantity.value == pytest.approx(value, rel=2e-3)


def test_an_interval_that_ends_on_the_announced_answer_is_a_hit():
    game = calibration_game()
    for announced in (6300, 499, 91.94):
        game.set(low=announced, high=announced)
        game.press("Lock in")
        assert f"The answer is {announced:,} " in game.view().description
    assert "3 of 3 held" in game.view().description


def test_every_quantity_is_positive_and_has_a_source():
    assert len({quantity.question for quantity in quantities()}) == 20
    assert all(q.value > 0 and q.source in [*datasets.names(), CONSTANTS] for q in quantities())


@pytest.mark.parametrize(("truth", "penalty"), [(10, 2), (50, 2), (1000, 2), (1, 22), (100_000, 42)])
def test_the_penalty_is_the_width_plus_twenty_times_the_miss(truth, penalty):
    assert interval_penalty(10, 1000, truth) == pytest.approx(penalty)


def test_the_honest_interval_has_the_least_penalty():
    truths = 10 ** np.linspace(0, 2, 401)  # evenly spread in the logarithm, so 5% lie beyond 0.1 and beyond 1.9
    ends = [(low, high) for low in (0, 0.1, 0.2, 0.5) for high in (1.5, 1.8, 1.9, 2)]
    best = min(ends, key=lambda end: sum(interval_penalty(10 ** end[0], 10 ** end[1], truth) for truth in truths))
    assert best == (0.1, 1.9)


@pytest.mark.parametrize("round_number", [1, 2])
def test_a_round_with_six_hits(round_number):
    game = calibration_game(round_number)
    for number, quantity in enumerate(quantities()[10 * round_number - 10 : 10 * round_number]):
        assert quantity.question in game.view().description
        low = quantity.value * (0.5 if number < 6 else 10)
        game.set(low=low, high=10 * low)
        game.press("Lock in")
    game.press("Lock in")
    text = game.view().description
    assert "6 of 10 held" in text
    assert "10 times" in text
    assert "9.00" in text  # a width of 1 each, and 4 misses that cost 20 each
    assert "in 1% of rounds" in text  # 0.0128 in a table of the binomial


@pytest.mark.parametrize(("low", "high", "cause"), [(0, 5, "above zero"), (9, 5, "Swap")])
def test_an_impossible_interval_is_explained_and_costs_no_turn(low, high, cause):
    game = calibration_game()
    game.set(low=low, high=high)
    game.press("Lock in")
    assert cause in game.view().description
    assert (game.values["given"], game.values["high"]) == ((), high)
