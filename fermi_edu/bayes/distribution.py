"""What every named distribution can do. The formulas of each family are in families.py."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from fermi_edu.bayes import checks
from fermi_edu.bayes.checks import Array
from fermi_edu.bayes.quantity import Product, Quantity


@dataclass(frozen=True, repr=False)
class Distribution(Quantity, ABC):
    """An immutable distribution of one continuous quantity.

    A posterior remembers its `prior`, and its `likelihood` scaled to have area 1. Otherwise both are None.
    The exact result of arithmetic, such as 30 * rate, remembers its `origin`.
    Methods take a number or an array, and give back the same.
    """

    prior: Self | None = field(default=None, kw_only=True, compare=False)
    likelihood: Self | None = field(default=None, kw_only=True, compare=False)
    origin: Product | None = field(default=None, kw_only=True, compare=False)

    support: ClassVar[tuple[float, float]]

    if TYPE_CHECKING:  # fields in Normal, properties in the other families

        @property
        def mean(self) -> float: ...
        @property
        def sd(self) -> float: ...

    @property
    def parameters(self) -> dict[str, float]:
        """The parameters by name, in the order that the constructor takes them."""
        return {each.name: getattr(self, each.name) for each in fields(self) if not each.kw_only}

    @property
    def var(self) -> float:
        """The variance: the square of the standard deviation."""
        return self.sd * self.sd

    @property
    def median(self) -> float:
        """The value with half of the probability on each side."""
        return self.ppf(0.5)

    @property
    @abstractmethod
    def mode(self) -> float:
        """Where the density is highest."""

    def pdf(self, x: ArrayLike) -> Any:
        """The probability density at x."""
        return evaluate(np.exp, self.logpdf(x))

    def logpdf(self, x: ArrayLike) -> Any:
        """The natural logarithm of the density at x."""
        low, high = self.support
        return evaluate(lambda x: np.where((x < low) | (x > high) | np.isinf(x), -np.inf, self._logpdf(x)), x)

    def cdf(self, x: ArrayLike) -> Any:
        """The probability of a value below x."""
        return evaluate(lambda x: self._cdf(np.clip(x, *self.support)), x)

    def sf(self, x: ArrayLike) -> Any:
        """The probability of a value above x. Unlike 1 - cdf(x), it keeps its digits far out in the tail."""
        return evaluate(lambda x: self._sf(np.clip(x, *self.support)), x)

    def ppf(self, p: ArrayLike) -> Any:
        """The quantile: the value with probability p below it."""
        return evaluate(lambda p: _from_nearer_tail(p, self._ppf, self._isf), p)

    def isf(self, p: ArrayLike) -> Any:
        """The value with probability p above it."""
        return evaluate(lambda p: _from_nearer_tail(p, self._isf, self._ppf), p)

    def interval(self, level: float = 0.89) -> tuple[float, float]:
        """The equal-tailed interval: it holds `level` of the probability and leaves the same on each side."""
        tail = (1 - checks.probability("level", level)) / 2
        with np.errstate(all="ignore"):
            return float(self._ppf(tail)), float(self._isf(tail))

    @abstractmethod
    def to_scipy(self) -> Any:
        """The same distribution as a frozen scipy.stats object."""

    @abstractmethod
    def _logpdf(self, x: Any) -> Any: ...
    @abstractmethod
    def _cdf(self, x: Any) -> Any: ...
    @abstractmethod
    def _sf(self, x: Any) -> Any: ...
    @abstractmethod
    def _ppf(self, p: Any) -> Any: ...
    @abstractmethod
    def _isf(self, p: Any) -> Any: ...
    @abstractmethod
    def _sample(self, n: int, rng: np.random.Generator) -> Array: ...

    def _require(self, **rules: Callable[[str, Any], float]) -> None:
        """Check each parameter and store it as a float. Every family calls this when it is made."""
        for name, rule in rules.items():
            object.__setattr__(self, name, rule(name, getattr(self, name)))
        if self.prior or self.origin:
            self._follow([base for base, _ in self.origin.powers] if self.origin else [self.prior])

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={self._shown(name, value)}" for name, value in self.parameters.items())
        return f"{type(self).__name__}({listed})"

    def _shown(self, name: str, value: float) -> str:
        """Seven digits, unless that would hide part of a count or blur a sharply known mean."""
        sharp = name == "mean" and self.sd < 1e-5 * abs(value)
        return f"{value:.15g}" if sharp or (value.is_integer() and abs(value) < 1e10) else f"{value:.7g}"


def evaluate(formula: Callable[[Any], Any], x: ArrayLike) -> Any:
    """Apply a formula in float64: a float for a number, an array for an array."""
    if x is None or isinstance(x, str | Distribution):
        raise TypeError(f"expected a number or an array of numbers, not {checks.describe(x)}")
    with np.errstate(all="ignore"):  # log(0) = -inf and the like are the right answers at the edges
        result = formula(np.asarray(x, dtype=float))
    return result if np.ndim(result) else float(result)


def _from_nearer_tail(p: Array, this_tail: Callable[[Any], Any], other_tail: Callable[[Any], Any]) -> Any:
    """A probability near 1 is handled more exactly as a small probability in the other tail."""
    small = tail_probabilities(p) <= 0.5
    if p.ndim == 0:
        return this_tail(float(p)) if small else other_tail(1 - float(p))
    return np.piecewise(p, [small], [this_tail, lambda p: other_tail(1 - p)])


def tail_probabilities(p: Array) -> Array:
    """Probabilities from 0 to 1, ends included."""
    valid = (p >= 0) & (p <= 1)
    if not valid.all():
        raise ValueError(f"a probability must be from 0 to 1 (write 0.95 for 95%), not {p[~valid].flat[0]:g}")
    return p
