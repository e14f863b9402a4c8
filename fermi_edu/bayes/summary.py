"""A distribution in a few numbers: exact where that is possible, otherwise from draws and with their error."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fermi_edu.bayes import checks
from fermi_edu.bayes.checks import Seed
from fermi_edu.bayes.counts import Counts
from fermi_edu.bayes.display import Report, percent, rounded
from fermi_edu.bayes.distribution import Distribution
from fermi_edu.bayes.families import Beta
from fermi_edu.bayes.intervals import Interval, hdi, quantile, shortest_interval
from fermi_edu.bayes.monte_carlo import MonteCarloError, monte_carlo_error, spread
from fermi_edu.bayes.sampling import as_simulation


@dataclass(frozen=True, repr=False)
class Summary(Report):
    """`ci` is the equal-tailed credible interval and `hdi` the shortest one. `n_draws` is None if all is exact.

    The attributes keep every digit; only the display is rounded.
    """

    mean: float
    median: float
    sd: float
    ci: Interval
    hdi: Interval
    cred_level: float
    n_draws: int | None = None
    mc_error: MonteCarloError = field(default_factory=MonteCarloError)
    source: Distribution | Counts | None = None

    @property
    def heavy_tailed(self) -> bool:
        """Whether a few of many draws decide the mean and sd, which may then not exist at all."""
        return (self.n_draws or 0) >= 1000 and self.ci[0] < self.ci[1] and self.mc_error.sd > 0.12 * self.sd

    def text(self, name: str) -> str:
        """One figure ("mean", "median", "sd", "ci" or "hdi") with no more digits than it deserves."""
        values, errors = np.atleast_1d(getattr(self, name)).tolist(), np.atleast_1d(getattr(self.mc_error, name))
        return " to ".join(self._digits(value, error) for value, error in zip(values, errors, strict=True))

    def _digits(self, value: float, error: float) -> str:
        if value.is_integer() and abs(value) < 1e13:
            return rounded(value, max(error, 1))
        if error:
            return rounded(value, error)
        width = self.ci[1] - self.ci[0] or abs(value)
        if abs(value) < 1e-12 * width and self.ci[0] < 0:  # rounding error around zero
            return "0"
        # Four digits, or more if it takes more to tell the ends of a narrow interval apart.
        return rounded(value, min(abs(value), max(width, abs(value - self.median)) * 10) / 1000)

    def _layout(self) -> tuple[str, list[list[str]], str]:
        level = percent(self.cred_level)
        labels = {"median": "median", "ci": f"{level} equal-tailed", "hdi": f"{level} HDI", "mean": "mean", "sd": "sd"}
        if self.n_draws is None:
            rows = [[label, self.text(name)] for name, label in labels.items()]
            return f"{self.source!r}, exact", [["", ""], *rows], self._shape_note()
        rows = [["", "value", "Monte Carlo error"]]
        for name, label in labels.items():
            errors = " and ".join(rounded(each, each) for each in np.atleast_1d(getattr(self.mc_error, name)).tolist())
            unstable = self.heavy_tailed and name in ("mean", "sd")
            rows.append([label, "unstable", ""] if unstable else [label, self.text(name), f"± {errors}"])
        note = "A few extreme draws decide the mean and sd. Quote the median and an interval."
        return f"From {self.n_draws:,} draws", rows, note if self.heavy_tailed else ""

    def _shape_note(self) -> str:
        if not isinstance(self.source, Beta) or not np.isnan(self.source.mode):
            return ""
        if self.source.alpha == 1:
            return "The density is flat, so every interval of this width is an HDI. This is the central one."
        return "The density is U-shaped, with a peak at each end. The HDI shown is the shortest single interval."


def posterior_summary(x: Any, cred_level: float = 0.89, *, n_draws: int = 10_000, rng: Seed = None) -> Summary:
    """The median, mean, sd and two credible intervals of a distribution, estimate, simulation or array of draws.

    `n_draws` and `rng` matter only for an estimate made by arithmetic, which has not been drawn yet.
    """
    level = checks.probability("cred_level", cred_level)
    if isinstance(x, Distribution | Counts):
        return Summary(x.mean, x.median, x.sd, x.interval(level), hdi(x, level), level, source=x)
    simulation = as_simulation(x, n_draws, rng)
    draws, ordered = simulation.draws, np.sort(simulation.draws)
    low, median, high = (quantile(ordered, p) for p in ((1 - level) / 2, 0.5, (1 + level) / 2))
    sd, shortest = spread(draws), shortest_interval(ordered, level)
    error = monte_carlo_error(draws, ordered, sd, level, simulation.n_independent)
    return Summary(float(draws.mean()), median, sd, (low, high), shortest, level, draws.size, error)
