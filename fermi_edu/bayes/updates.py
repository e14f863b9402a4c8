"""The three conjugate updates. Each posterior is a valid prior for the next batch of data."""

import math

import numpy as np
from numpy.typing import ArrayLike

from fermi_edu.bayes import checks
from fermi_edu.bayes.checks import Array
from fermi_edu.bayes.families import Beta, Gamma, Normal

UPDATES: dict[type, str] = {
    Beta: "beta_binom_posterior",
    Gamma: "gamma_poisson_posterior",
    Normal: "normal_normal_posterior",
}


def beta_binom_posterior(prior: Beta, successes: ArrayLike, trials: ArrayLike) -> Beta:
    """Update a proportion: Beta(alpha + successes, beta + failures).

    For several batches give lists; a single `trials` then holds for each batch (1 for a column of 0s and 1s).
    """
    _require_prior(prior, Beta)
    won, tried = checks.counts("successes", successes), checks.counts("trials", trials)
    if won.size > 1 and tried.size == 1 and tried[0] == won.size and won.max() <= 1:
        raise ValueError(
            f"are these {won.size} single outcomes, or {won.size} batches of {won.size}? "
            f"For single outcomes write trials=1; for batches write trials=[{won.size}] * {won.size}"
        )
    checks.same_rows({"successes": successes, "trials": trials})
    tried = _one_each("trials", tried, "successes", won)
    lost = tried - won
    if won.size == 1 and lost[0] < 0:
        raise ValueError(f"successes ({won[0]:.0f}) cannot exceed trials ({tried[0]:.0f})")
    if won.size > 1:
        checks.refuse("successes", successes, lost < 0, "impossible", "Successes cannot exceed trials")
    wins, losses = float(won.sum()), float(lost.sum())
    likelihood = Beta(wins + 1, losses + 1) if wins + losses else None
    return Beta(prior.alpha + wins, prior.beta + losses, prior=prior, likelihood=likelihood)


def gamma_poisson_posterior(prior: Gamma, y: ArrayLike, exposure: ArrayLike | None = None) -> Gamma:
    """Update a rate from counts: Gamma(shape + sum of counts, rate + sum of exposures).

    `exposure` is how much time (or distance, or area) lies behind each count: 1 each unless you say otherwise.
    """
    _require_prior(prior, Gamma)
    counts = checks.counts("y", y)
    checks.same_rows({"y": y, "exposure": exposure})
    exposures = _one_each("exposure", checks.non_negative("exposure", 1 if exposure is None else exposure), "y", counts)
    checks.refuse("y", y, (exposures == 0) & (counts > 0), "impossible", "A count above 0 needs an exposure above 0")
    events, watched = float(counts.sum()), float(exposures.sum())
    likelihood = Gamma(events + 1, watched) if watched else None
    return Gamma(prior.shape + events, prior.rate + watched, prior=prior, likelihood=likelihood)


def normal_normal_posterior(prior: Normal, y: ArrayLike, obs_sd: ArrayLike) -> Normal:
    """Update a mean from measurements whose standard deviation, `obs_sd`, is known (one for all, or one each).

    Precisions (1 / sd²) add, and the posterior mean is the precision-weighted average of the prior mean and the data.
    """
    _require_prior(prior, Normal)
    data = checks.values("y", y)
    sds = checks.values("obs_sd", obs_sd)
    checks.refuse("obs_sd", obs_sd, sds <= 0, "zero or negative", "A standard deviation must be greater than 0")
    checks.same_rows({"y": y, "obs_sd": obs_sd})
    sds = _one_each("obs_sd", sds, "y", data)
    if data.size == 0:
        return Normal(prior.mean, prior.sd, prior=prior)
    # Working with ratios of sds, not with 1 / sd² itself, keeps huge and tiny units from overflowing.
    weights = (sds.min() / sds) ** 2
    likelihood = Normal(np.average(data, weights=weights), sds.min() / math.sqrt(weights.sum()))
    both = math.hypot(prior.sd, likelihood.sd)
    mean = (likelihood.sd / both) ** 2 * prior.mean + (prior.sd / both) ** 2 * likelihood.mean
    return Normal(mean, prior.sd / both * likelihood.sd, prior=prior, likelihood=likelihood)


def _require_prior(prior: object, family: type) -> None:
    if not isinstance(prior, family):
        instead = UPDATES.get(type(prior))
        advice = f" For that prior use fe.{instead}." if instead else ""
        raise TypeError(
            f"the first argument of {UPDATES[family]} is the prior, which must be a fe.{family.__name__}, "
            f"not {checks.describe(prior)}.{advice}"
        )


def _one_each(name: str, values: Array, data_name: str, data: Array) -> Array:
    """Give every observation its own value, repeating a single one."""
    if values.size == data.size:
        return values
    if values.size != 1:
        raise ValueError(
            f"{data_name} has length {data.size:,} but {name} has length {values.size:,}: "
            f"give one value of {name} for each, or a single value for all"
        )
    return np.broadcast_to(values, data.shape)
