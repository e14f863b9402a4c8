"""Highest-density intervals (HDIs)."""

import math
from typing import Any

import numpy as np

from fermi_edu.bayes import checks
from fermi_edu.bayes.checks import Array, Seed
from fermi_edu.bayes.counts import Counts
from fermi_edu.bayes.distribution import Distribution
from fermi_edu.bayes.families import Beta, Gamma, LogNormal
from fermi_edu.bayes.roots import find_root
from fermi_edu.bayes.sampling import as_simulation

Interval = tuple[float, float]


def hdi(x: Any, cred_level: float = 0.89, *, n_draws: int = 10_000, rng: Seed = None) -> Interval:
    """The shortest single interval that holds `cred_level` of the probability.

    It is exact for a named distribution, and otherwise comes from draws. If the density peaks at a boundary, it
    starts there. A flat Beta has many shortest intervals, and gets the central one. A U-shaped Beta's densest values
    lie in two pieces, one at each end; its shortest single interval starts from the heavier end (from 0 in a tie).
    """
    level = checks.probability("cred_level", cred_level)
    if isinstance(x, Distribution):
        return _exact(x, level)
    if isinstance(x, Counts):
        return _shortest_run(x, level)
    return shortest_interval(np.sort(as_simulation(x, n_draws, rng).draws), level)


def quantile(ordered: Array, p: float) -> float:
    """np.quantile for draws that are already sorted, which is far quicker."""
    place = min(max(p, 0), 1) * (ordered.size - 1)
    below, above = ordered.item(math.floor(place)), ordered.item(math.ceil(place))
    return below + (above - below) * (place % 1)


def shortest_interval(ordered: Array, level: float) -> Interval:
    """Slide a window that holds `level` of the sorted draws along them, and keep the narrowest."""
    inside = math.ceil(level * ordered.size * (1 - 1e-15))  # 0.07 * 100 must count as 7
    start = int((ordered[inside - 1 :] - ordered[: ordered.size - inside + 1]).argmin())
    window = ordered.item(start), ordered.item(start + inside - 1)
    low, high = quantile(ordered, (1 - level) / 2), quantile(ordered, (1 + level) / 2)
    return window if window[1] - window[0] <= high - low else (low, high)  # interpolation can win among few draws


def _exact(x: Distribution, level: float) -> Interval:
    if isinstance(x, Beta) and min(x.alpha, x.beta) <= 1:
        if x.alpha == x.beta == 1:
            return x.interval(level)
        return (0.0, x.ppf(level)) if x.alpha <= x.beta else (x.isf(level), 1.0)
    if isinstance(x, Gamma) and x.shape <= 1:
        return 0.0, x.ppf(level)
    if not isinstance(x, Beta | Gamma | LogNormal):
        return x.interval(level)

    # The two ends have equal density. Move them apart until they hold enough probability.
    def excess(log_gap: float) -> float:
        low, high = _equally_dense(x, math.exp(log_gap))
        if isinstance(x, Beta) and high > 0.999:  # 1 - high has more digits than high: work in the mirror image
            mirror = Beta(x.beta, x.alpha)
            rest, _ = _equally_dense(mirror, math.exp(log_gap) * (x.alpha - 1) / (x.beta - 1))
            return (1 - level) - x._cdf(low) - mirror._cdf(rest)
        return (1 - level) - x._cdf(low) - x._sf(high)

    with np.errstate(all="ignore"):
        low, high = _equally_dense(x, math.exp(find_root(excess, math.log(_rough_gap(x)), step=0.25)))
    return float(low), float(high)


def _rough_gap(x: Beta | Gamma | LogNormal) -> float:
    return 3 * (x.sigma if isinstance(x, LogNormal) else x.sd / x.mean)


def _equally_dense(x: Beta | Gamma | LogNormal, gap: float) -> Interval:
    """The two values, one each side of the mode, that solve pdf(low) = pdf(high) and log(high / low) = gap."""
    if isinstance(x, LogNormal):
        log_mode = x.mu - x.sigma**2
        return np.exp(log_mode - gap / 2), np.exp(log_mode + gap / 2)
    if isinstance(x, Gamma):
        high = x.mode * gap / -math.expm1(-gap)
    else:
        other_gap = gap * (x.alpha - 1) / (x.beta - 1)  # log((1 - low) / (1 - high))
        high = math.expm1(-other_gap) / math.expm1(-gap - other_gap)
    return high * math.exp(-gap), high


def _shortest_run(x: Counts, level: float) -> Interval:
    """The likeliest of the shortest runs of counts: try starts all through the lower tail, and close in."""
    first, last = 0.0, x.ppf(1 - level)
    while True:
        lows = np.unique(np.linspace(first, last, 101).round())
        below = x.cdf(lows - 1)
        highs = x.ppf(np.minimum(below + level, 1))
        best = np.lexsort((below - x.cdf(highs), highs - lows))[0]
        if lows.size < 101:  # no count was skipped
            return float(lows[best]), float(highs[best])
        first, last = lows[max(best - 1, 0)], lows[min(best + 1, 100)]
