"""Settings that a learner can give an explorer's controls."""

import itertools
import random

from fermi_edu.explorers import Choice, NumberBox, Slider


def extremes(control):
    if isinstance(control, Slider | NumberBox):
        return [control.low, control.high]
    return list(control.options) if isinstance(control, Choice) else [False, True]


def anywhere(control, rng):
    if isinstance(control, Slider):
        return rng.choice(control.stops)
    if isinstance(control, NumberBox):
        typed = rng.choice([0, rng.uniform(control.low, control.high), rng.choice([-1, 1]) * 10 ** rng.uniform(-3, 6)])
        return min(max(typed, control.low), control.high)
    return rng.choice(extremes(control))


def corners(explorer, most):
    """Settings with every control at one end or the other: all low, all high, and a sample of the rest."""
    every = list(itertools.product(*map(extremes, explorer.controls.values())))
    chosen = [every[0], every[-1], *random.Random(2).sample(every, min(most, len(every)))]
    return [dict(zip(explorer.controls, corner, strict=True)) for corner in chosen]
