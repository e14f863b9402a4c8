"""Random draws. A quantity that appears twice in an estimate is drawn once."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fermi_edu.bayes import checks
from fermi_edu.bayes.checks import Array, Seed
from fermi_edu.bayes.distribution import Distribution
from fermi_edu.bayes.quantity import Estimate, Quantity, Unnamed


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Unnamed):
    """The `draws` of an estimate, and by name the `inputs` that gave each of them."""

    draws: Array
    inputs: dict[str, Array]
    n_independent: int  # fewer than the draws if a short table had to be used several times over
    sources: tuple[Quantity, ...] = ()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.draws, dtype=dtype, copy=copy)


def bf_draws(x: Quantity, n: int = 4000, rng: Seed = None) -> Array:
    """An array of n random draws. Give `rng` a seed or a NumPy Generator to get the same ones again."""
    if not isinstance(x, Quantity):
        raise TypeError(f"bf_draws needs a distribution or an estimate to draw from, not {checks.describe(x)}")
    if isinstance(x, Distribution) and x.origin and len(x.origin.powers) > 1:
        x = replace(x, origin=None)  # nothing else here shares its factors, so they need not be drawn one by one
    return Sampler(checks.draw_count("n", n), rng).draw(x)


def as_simulation(x: Any, n_draws: int, rng: Seed) -> Simulation:
    """Whatever can be summarised from draws: an estimate, a finished simulation, or the draws themselves."""
    if isinstance(x, Simulation):
        return x
    if isinstance(x, Quantity):
        sampler = Sampler(checks.draw_count("n_draws", n_draws, minimum=2), rng)
        return Simulation(sampler.draw(x), {}, sampler.n_independent)
    draws = checks.values("x", x)
    if draws.size < 2:
        raise ValueError(f"x must be a distribution, an estimate or many draws, but it has {draws.size} value(s)")
    return Simulation(draws, {}, draws.size)


def first_prior(x: Distribution) -> Distribution:
    """Go back along a chain of updates to the belief before any data."""
    scale = 1.0
    while x.prior or x.origin:
        if x.origin:  # a posterior that was rescaled, and then updated again
            scale, [(x, _)] = scale * x.origin.factor, x.origin.powers
        x = x.prior or x
    return scale * x


class Sampler:
    """One run of n draws. It remembers each quantity by identity, and gives the same draws whenever it recurs."""

    def __init__(self, n: int, rng: Seed, use_prior: bool = False) -> None:
        self.n = self.n_independent = n
        self.rng = checks.generator(rng)
        self.use_prior = use_prior
        self.drawn: dict[int, Array] = {}
        self.sources: dict[int, Quantity] = {}  # the independent quantities that all others are made from
        self._rows: dict[int, NDArray[np.intp]] = {}

    def draw(self, x: Quantity) -> Array:
        """Work from the innermost parts outwards: a loop, since a sum of 1,000 terms is too deep for recursion."""
        pending = [x]
        while pending:
            waiting = [part for part in _parts(pending[-1]) if id(part) not in self.drawn]
            if waiting and id(pending[-1]) not in self.drawn:
                pending += reversed(waiting)
            elif id(ready := pending.pop()) not in self.drawn:
                with np.errstate(all="ignore"):
                    self.drawn[id(ready)] = self._finite(ready, self._compute(ready))
        return self.drawn[id(x)]

    def draw_rows(self, column: Array) -> Array:
        """Draws from a column of a table. Columns of one length share their rows, so joint draws stay together."""
        if column.size not in self._rows:
            self._rows[column.size] = self._shuffled_rows(column.size)
        return column[self._rows[column.size]]

    def claim(self, *sources: Quantity) -> None:
        """Note what has been drawn. Meeting it again, out of step with these draws, would give a wrong answer."""
        for source in sources:
            if id(source) in self.sources:
                raise ValueError(
                    f"{checks.describe(source)} is used both inside a finished simulation or a correlated component, "
                    "and elsewhere. To keep it one quantity, do the whole calculation in one function."
                )
            self.sources[id(source)] = source

    def _shuffled_rows(self, length: int) -> NDArray[np.intp]:
        """Use each row equally often."""
        self.n_independent = min(self.n_independent, length)
        repeats, rest = divmod(self.n, length)
        rows = np.append(np.tile(np.arange(length), repeats), self.rng.choice(length, rest, replace=False))
        return self.rng.permutation(rows)

    def _compute(self, x: Any) -> Array:
        if isinstance(x, Estimate):
            return x.operation(*(self.drawn[id(each)] if isinstance(each, Quantity) else each for each in x.operands))
        if isinstance(x, Distribution) and x.origin:
            return x.origin.multiply(lambda base: self.drawn[id(base)])
        self.claim(x)
        if isinstance(x, Simulation):
            self.claim(*x.sources)
            self.n_independent = min(self.n_independent, x.n_independent)
            return x.draws[self._shuffled_rows(x.draws.size)]
        if self.use_prior and isinstance(x, Distribution):
            x = first_prior(x)  # still remembered as the posterior: two that share a prior are two quantities
        return x._sample(self.n, self.rng).astype(float, copy=False)

    def _finite(self, x: Quantity, draws: Array) -> Array:
        if np.isfinite(draws).all():
            return draws
        bad = ~np.isfinite(draws)
        step = f"np.{x.operation.__name__}" if isinstance(x, Estimate) else checks.describe(x)
        causes = [f"{checks.describe(part)} was {self.drawn[id(part)][bad][0]:.4g}" for part in _parts(x)]
        raise ValueError(
            f"{bad.sum():,} of {self.n:,} draws of {step} are infinite or not a number"
            + (f", for example when {' and '.join(causes)}" if causes else "")
        )


def _parts(x: Quantity) -> list[Quantity]:
    if isinstance(x, Estimate):
        return [each for each in x.operands if isinstance(each, Quantity)]
    if isinstance(x, Distribution) and x.origin:
        return [base for base, _ in x.origin.powers]
    return []
