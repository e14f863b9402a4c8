"""Arithmetic on uncertain quantities: `population / household * share` records a recipe, to be drawn from later."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any, NoReturn

import numpy as np

from fermi_edu.bayes import checks

STATISTICS = (np.mean, np.average, np.median, np.std, np.var, np.quantile, np.percentile)
STRIDE = 16


class Quantity:
    """Anything uncertain. One object is one quantity, however often it appears in a formula."""

    _depth = 0  # how many steps of updating or arithmetic lie behind it
    _landmark: Quantity | None = None  # the latest of those steps whose depth is a multiple of STRIDE

    def __add__(self, other: Quantity | float) -> Any:
        return combine(np.add, self, other)

    def __radd__(self, other: float) -> Any:
        return combine(np.add, other, self)

    def __sub__(self, other: Quantity | float) -> Any:
        return combine(np.subtract, self, other)

    def __rsub__(self, other: float) -> Any:
        return combine(np.subtract, other, self)

    def __mul__(self, other: Quantity | float) -> Any:
        return combine(np.multiply, self, other)

    def __rmul__(self, other: float) -> Any:
        return combine(np.multiply, other, self)

    def __truediv__(self, other: Quantity | float) -> Any:
        return combine(np.divide, self, other)

    def __rtruediv__(self, other: float) -> Any:
        return combine(np.divide, other, self)

    def __pow__(self, other: Quantity | float) -> Any:
        return combine(np.power, self, other)

    def __rpow__(self, other: float) -> Any:
        return combine(np.power, other, self)

    def __neg__(self) -> Any:
        return combine(np.multiply, -1, self)

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        return combine(np.absolute, self)

    def __lt__(self, other: object) -> bool:
        raise TypeError(
            "an uncertain quantity is not simply above or below another value. For a probability, use x.cdf(value) "
            "or x.sf(value) on a distribution, or draws: (fe.bf_draws(a - b) > 0).mean()"
        )

    __le__ = __gt__ = __ge__ = __lt__

    def __array_ufunc__(self, operation: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        """NumPy calls this for np.log(x), np.maximum(x, 0) and the like."""
        if operation in (np.less, np.less_equal, np.greater, np.greater_equal):
            return self < 0
        if method != "__call__" or options or operation.types[-1].endswith("?") or operation.nout != 1:
            raise TypeError(f"np.{operation.__name__} needs numbers here: take draws first, with fe.bf_draws(x)")
        return combine(operation, *operands)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        """NumPy would take a quantity for a sample of one, and give it back as its own median."""
        if function in STATISTICS and not hasattr(self, "draws"):
            raise TypeError(f"np.{function.__name__} needs draws: use fe.bf_draws(x), or fe.posterior_summary(x)")
        return function.__wrapped__(*arguments, **options)

    def _follow(self, parts: Iterable[object]) -> None:
        """Note what this was made from."""
        if earlier := [part for part in parts if isinstance(part, Quantity)]:
            last = max(earlier, key=lambda part: part._depth)
            vars(self).update(_depth=last._depth + 1, _landmark=last._landmark if last._depth % STRIDE else last)

    def __getstate__(self) -> dict[str, Any]:
        """pickle and deepcopy recurse. Meeting a long chain's landmarks first, oldest first, keeps them shallow."""
        landmarks, step = [], self._landmark
        while step is not None and self._depth % STRIDE == 0:
            landmarks.append(step)
            step = step._landmark
        return {"_landmarks": landmarks[::-1], **vars(self)}


class Unnamed(Quantity):
    """A quantity that is known only through its draws. It shows itself as a summary, from a fixed seed."""

    def __repr__(self) -> str:
        try:
            return repr(self._summary())
        except ValueError as error:
            return f"<an estimate that cannot be drawn: {error}>"

    def _repr_html_(self) -> str | None:
        try:
            return self._summary()._repr_html_()
        except ValueError:
            return None  # the notebook then shows the text above

    def _summary(self) -> Any:
        from fermi_edu.bayes.summary import posterior_summary  # that module needs this one

        return posterior_summary(self, rng=0)

    def __getattr__(self, name: str) -> NoReturn:
        advice = ""
        if name in ("mean", "median", "sd", "ci", "hdi", "interval", "cdf", "sf", "ppf", "draws"):
            advice = ": use fe.posterior_summary(x) for its median and intervals, or fe.bf_draws(x) for draws"
        raise AttributeError(f"this {type(self).__name__} has no {name!r}{advice}")


@dataclass(frozen=True, eq=False, repr=False)
class Estimate(Unnamed):
    """The result of arithmetic that has no named distribution. It is summarised and plotted from random draws."""

    operation: np.ufunc
    operands: tuple[Quantity | float, ...]

    def __post_init__(self) -> None:
        self._follow(self.operands)


@dataclass(frozen=True)
class Product:
    """factor × a^p × b^q × ...: where a distribution that was found exactly came from."""

    factor: float
    powers: tuple[tuple[Any, float], ...] = ()

    def multiply(self, value_of: Callable[[Any], Any]) -> Any:
        """Work the product out, with something else (such as its draws) in place of each of a, b, ..."""
        return self.factor * math.prod(value_of(base) ** power for base, power in self.powers)


def combine(operation: np.ufunc, *operands: Any) -> Quantity:
    """Apply an operation: exactly if the result has a named distribution, otherwise as an Estimate."""
    from fermi_edu.bayes.exact import exact_result  # that module needs the families, which need this one

    checked = tuple(each if isinstance(each, Quantity) else _constant(each) for each in operands)
    if operation is np.divide and checked[1] == 0:
        raise ZeroDivisionError("an uncertain quantity cannot be divided by zero")
    return exact_result(operation, checked) or Estimate(operation, checked)


def _constant(value: Any) -> float:
    if not isinstance(value, Real) and np.ndim(value) > 0:
        raise TypeError(
            "an uncertain quantity combines with single numbers and other uncertain quantities, not with a list or "
            "array. To use an array of draws, give it to fe.bf_fermi_simulate as a component."
        )
    return checks.number("the other side of the calculation", value)
