"""The four named distributions."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy  # it loads scipy.stats, which is slow, only when that is used
from scipy import special

from fermi_edu.bayes import numerics
from fermi_edu.bayes.checks import Array, number, positive
from fermi_edu.bayes.distribution import Distribution, evaluate
from fermi_edu.bayes.numerics import LOG_ROOT_2PI, checked_quantile

LARGEST_LOG = 700  # a float ends near exp(709)


@dataclass(frozen=True, repr=False)
class Beta(Distribution):
    """A proportion. The density is proportional to x^(alpha - 1) (1 - x)^(beta - 1), for x from 0 to 1."""

    alpha: float
    beta: float

    support = (0.0, 1.0)

    def __post_init__(self) -> None:
        self._require(alpha=positive, beta=positive)
        number("alpha + beta", self.alpha + self.beta)

    @property
    def mean(self) -> float:
        """alpha / (alpha + beta)."""
        return self.alpha / (self.alpha + self.beta)

    @property
    def sd(self) -> float:
        """The square root of mean (1 - mean) / (alpha + beta + 1)."""
        total = self.alpha + self.beta
        return math.sqrt(self.mean) * math.sqrt(self.beta / total / (total + 1))

    @property
    def mode(self) -> float:
        """(alpha - 1) / (alpha + beta - 2), or the end with the peak. NaN if flat or U-shaped: no one peak."""
        if self.alpha > 1 and self.beta > 1:
            return (self.alpha - 1) / ((self.alpha - 1) + (self.beta - 1))
        if self.alpha == self.beta or max(self.alpha, self.beta) < 1:
            return math.nan
        return 0.0 if self.alpha < self.beta else 1.0

    def to_scipy(self) -> Any:
        return scipy.stats.beta(self.alpha, self.beta)

    def _logpdf(self, x: Any) -> Any:
        return numerics.beta_logpdf(self.alpha, self.beta, x)

    def _cdf(self, x: Any) -> Any:
        return numerics.beta_cdf(self.alpha, self.beta, x)

    def _sf(self, x: Any) -> Any:
        return numerics.beta_sf(self.alpha, self.beta, x)

    def _ppf(self, p: Any) -> Any:
        return checked_quantile(special.betaincinv(self.alpha, self.beta, p), p, self._cdf, 1.0)

    def _isf(self, p: Any) -> Any:
        return checked_quantile(special.betainccinv(self.alpha, self.beta, p), -p, lambda x: -self._sf(x), 1.0)

    def _sample(self, n: int, rng: np.random.Generator) -> Array:
        return rng.beta(self.alpha, self.beta, n)


@dataclass(frozen=True, repr=False)
class Gamma(Distribution):
    """A positive rate or amount. The density is proportional to x^(shape - 1) exp(-rate x).

    NumPy and SciPy take a scale instead, which is 1 / rate.
    """

    shape: float
    rate: float

    support = (0.0, math.inf)

    def __post_init__(self) -> None:
        self._require(shape=positive, rate=positive)

    @property
    def mean(self) -> float:
        """shape / rate."""
        return self.shape / self.rate

    @property
    def sd(self) -> float:
        """sqrt(shape) / rate."""
        return math.sqrt(self.shape) / self.rate

    @property
    def mode(self) -> float:
        """(shape - 1) / rate, or 0 when the shape is 1 or less."""
        return max(self.shape - 1, 0) / self.rate

    def to_scipy(self) -> Any:
        return scipy.stats.gamma(self.shape, scale=1 / self.rate)

    def _logpdf(self, x: Any) -> Any:
        return math.log(self.rate) + numerics.gamma_logpdf(self.shape, self.rate * x)

    def _cdf(self, x: Any) -> Any:
        return numerics.gamma_cdf(self.shape, self.rate * x)

    def _sf(self, x: Any) -> Any:
        return numerics.gamma_sf(self.shape, self.rate * x)

    def _ppf(self, p: Any) -> Any:
        return numerics.gamma_quantile(self.shape, self.rate, p, upper=False)

    def _isf(self, p: Any) -> Any:
        return numerics.gamma_quantile(self.shape, self.rate, p, upper=True)

    def _sample(self, n: int, rng: np.random.Generator) -> Array:
        return rng.gamma(self.shape, 1 / self.rate, n)


@dataclass(frozen=True, repr=False)
class Normal(Distribution):
    """The bell curve, by its mean and standard deviation (not its variance)."""

    mean: float
    sd: float

    support = (-math.inf, math.inf)

    def __post_init__(self) -> None:
        self._require(mean=number, sd=positive)

    @property
    def mode(self) -> float:
        """The same as the mean."""
        return self.mean

    def to_scipy(self) -> Any:
        return scipy.stats.norm(self.mean, self.sd)

    def _logpdf(self, x: Any) -> Any:
        return -0.5 * ((x - self.mean) / self.sd) ** 2 - math.log(self.sd) - LOG_ROOT_2PI

    def _cdf(self, x: Any) -> Any:
        return special.ndtr((x - self.mean) / self.sd)

    def _sf(self, x: Any) -> Any:
        return special.ndtr((self.mean - x) / self.sd)

    def _ppf(self, p: Any) -> Any:
        return self.mean + self.sd * special.ndtri(p)

    def _isf(self, p: Any) -> Any:
        return self.mean - self.sd * special.ndtri(p)

    def _sample(self, n: int, rng: np.random.Generator) -> Array:
        return rng.normal(self.mean, self.sd, n)


@dataclass(frozen=True, repr=False)
class LogNormal(Distribution):
    """A positive quantity known to within a factor: its natural logarithm is Normal(mu, sigma)."""

    mu: float
    sigma: float

    support = (0.0, math.inf)

    def __post_init__(self) -> None:
        self._require(mu=number, sigma=positive)
        if abs(self.mu) > LARGEST_LOG:
            raise ValueError(
                f"mu is the mean of the logarithm, and exp({self.mu:g}) is beyond what a computer can hold. "
                "To work in the quantity's own units, use fe.between(low, high)."
            )

    @property
    def mean(self) -> float:
        """exp(mu + sigma² / 2), which lies above the median, exp(mu)."""
        return evaluate(np.exp, self.mu + self.sigma**2 / 2)

    @property
    def sd(self) -> float:
        """exp(mu + sigma²) × sqrt(1 - exp(-sigma²))."""
        return evaluate(np.exp, self.mu + self.sigma**2) * math.sqrt(-math.expm1(-(self.sigma**2)))

    @property
    def mode(self) -> float:
        """exp(mu - sigma²)."""
        return math.exp(self.mu - self.sigma**2)

    def to_scipy(self) -> Any:
        return scipy.stats.lognorm(self.sigma, scale=math.exp(self.mu))

    def _logpdf(self, x: Any) -> Any:
        return np.where(x == 0, -np.inf, Normal(self.mu, self.sigma)._logpdf(np.log(x)) - np.log(x))

    def _cdf(self, x: Any) -> Any:
        return special.ndtr((np.log(x) - self.mu) / self.sigma)

    def _sf(self, x: Any) -> Any:
        return special.ndtr((self.mu - np.log(x)) / self.sigma)

    def _ppf(self, p: Any) -> Any:
        return np.exp(self.mu + self.sigma * special.ndtri(p))

    def _isf(self, p: Any) -> Any:
        return np.exp(self.mu - self.sigma * special.ndtri(p))

    def _sample(self, n: int, rng: np.random.Generator) -> Array:
        logs = rng.standard_normal(n)
        logs *= self.sigma  # in place and on whole arrays, which is much quicker than rng.lognormal
        logs += self.mu
        return np.exp(logs, out=logs)
