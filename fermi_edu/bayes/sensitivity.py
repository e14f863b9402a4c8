"""What should I measure next? The component that accounts for the largest share of the uncertainty.

A component's share is Var(E[result | component]) / Var(result), Sobol's first-order index: the part of the variance
that would go, on average, if that component were known exactly. It makes no assumption of a rising or falling trend.

The result is first replaced by its normal scores (its ranks, spread out like a bell curve), so extreme draws cannot
take over. For a product of log-normals this is the same as taking logs, and for a sum of Normals it changes nothing.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import special

from fermi_edu.bayes import axes, checks, colours
from fermi_edu.bayes.checks import Array, Seed
from fermi_edu.bayes.display import Report, rounded
from fermi_edu.bayes.quantity import Quantity
from fermi_edu.bayes.sampling import Sampler, Simulation

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

FEWEST_DRAWS = 100


@dataclass(frozen=True, repr=False)
class Sensitivity(Report):
    """`shares` runs from the most important component to the least.

    Split the draws into tenths by one component and take the result's median in each: the lowest and highest of
    those ten medians are that component's entry in `swings`. `median` is that of all the draws.
    """

    shares: dict[str, float]
    swings: dict[str, tuple[float, float]]
    median: float

    @property
    def most_important(self) -> str:
        """The component to measure next."""
        return next(iter(self.shares))

    @property
    def table(self) -> pd.DataFrame:
        """A row for each component, with columns share, low and high."""
        import pandas as pd

        rows = [(share, *self.swings[name]) for name, share in self.shares.items()]
        return pd.DataFrame(rows, pd.Index(list(self.shares), name="component"), ["share", "low", "high"])

    def plot(self, ax: Axes | None = None, *, xlabel: str = "result") -> Axes:
        """A tornado plot: how far each component alone moves the median."""
        ax = axes.rows(ax, [f"{name} ({share:.0%})" for name, share in self.shares.items()])
        lows, highs = np.array(list(self.swings.values())).T
        ax.barh(range(lows.size), highs - lows, left=lows, height=0.6, color=colours.POSTERIOR)
        ax.axvline(self.median, color=colours.PRIOR, linewidth=2, label="overall median")
        axes.scale(ax, lows.min(), highs.max(), log=0 < 4 * lows.min() < highs.max(), label=xlabel, margin=0.05)
        ax.set_ylabel("share of the uncertainty")
        ax.set_title("How far each component moves the median")
        ax.legend(loc="lower right", frameon=False)
        return ax

    def _layout(self) -> tuple[str, list[list[str]], str]:
        rows = [["component", "share of the uncertainty", "moves the median from"]]
        for name, (low, high) in self.swings.items():
            ends = (rounded(end, min(abs(end), high - low) / 10) for end in (low, high))
            rows.append([str(name), f"{self.shares[name]:.0%}", " to ".join(ends)])
        total, note = sum(self.shares.values()), ""
        if total < 0.8:
            note = f"The other {1 - total:.0%} comes from components acting together, or from chance outside them."
        elif total > 1.1:
            note = "The shares add up to over 100% because some components move together: each tells you about others."
        if self.shares[self.most_important] < 0.02:
            return "No component shifts the result on its own", rows, note
        return f"Measure {self.most_important} next", rows, note


def bf_sensitivity(
    x: Quantity, components: Mapping[str, Quantity] | None = None, *, n_draws: int = 10_000, rng: Seed = None
) -> Sensitivity:
    """Rank the components of a result of `bf_fermi_simulate` by their share of its uncertainty.

    An estimate made by arithmetic does not know what its parts are called: name them in `components`.
    """
    if not isinstance(x, Quantity):
        raise TypeError(f"bf_sensitivity needs the result of fe.bf_fermi_simulate, not {checks.describe(x)}")
    if not isinstance(x, Simulation):
        x = _simulate(x, components, Sampler(checks.draw_count("n_draws", n_draws), rng))
    elif components is not None:
        raise ValueError("a simulation already knows its components, so leave that argument out")
    if x.n_independent < FEWEST_DRAWS:
        raise ValueError(f"sensitivity needs at least {FEWEST_DRAWS} draws (and table rows), not {x.n_independent}")
    places = {name: _percentiles(draws) for name, draws in x.inputs.items() if np.ptp(draws) > 0}
    if not places or np.ptp(x.draws) == 0:
        raise ValueError("there is no uncertainty to share out: the result, or every component, is constant")
    scores = special.ndtri(_percentiles(x.draws))
    shares = {name: _share(scores, place, x.n_independent) for name, place in places.items()}
    ranked = sorted(shares, key=lambda name: -shares[name])
    swings = {name: _swing(x.draws, places[name]) for name in ranked}
    return Sensitivity({name: shares[name] for name in ranked}, swings, float(np.median(x.draws)))


def _simulate(x: Quantity, components: Any, sampler: Sampler) -> Simulation:
    draws = sampler.draw(x)
    if components is None:
        components = {f"{i}. {checks.describe(each)}": each for i, each in enumerate(sampler.sources.values(), 1)}
    if not isinstance(components, Mapping):
        raise TypeError('components must be a dictionary of the estimate\'s parts, such as {"rate": rate}')
    inputs, known = {}, len(sampler.sources)
    for name, part in components.items():
        if isinstance(part, Quantity):
            inputs[name] = sampler.draw(part)
        if len(sampler.sources) > known:
            raise ValueError(f"component {name!r} is not part of this estimate: give the very object that you used")
    return Simulation(draws, inputs, sampler.n_independent)


def _percentiles(draws: Array) -> Array:
    """Each draw's place among all of them, between 0 and 1. Ties share a place."""
    _, which, ties = np.unique(draws, return_inverse=True, return_counts=True)
    return (np.cumsum(ties) - ties / 2)[which] / draws.size


def _share(scores: Array, places: Array, n: int) -> float:
    """Group draws in which the component is nearly the same, and see how much variance is left within the groups."""
    groups = (places * math.isqrt(n)).astype(int)
    sizes = np.bincount(groups)  # ties leave some groups empty
    means = np.bincount(groups, scores) / np.maximum(sizes, 1)
    left = np.var(scores - means[groups]) / np.var(scores)
    return max(0.0, float(1 - left * (n - 1) / (n - np.count_nonzero(sizes))))  # chance alone makes groups differ


def _swing(draws: Array, places: Array) -> tuple[float, float]:
    tenths = (places * 10).astype(np.int8)
    medians = [float(np.median(draws[tenths == tenth])) for tenth in range(10) if tenth in tenths]
    return min(medians), max(medians)
