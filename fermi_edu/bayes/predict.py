"""What the next data will look like. From a prior this is the prior predictive; from a posterior, the posterior one."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fermi_edu.bayes import checks
from fermi_edu.bayes.checks import Seed
from fermi_edu.bayes.counts import BetaBinomial, NegativeBinomial
from fermi_edu.bayes.families import Beta, Gamma, Normal

SETTINGS: dict[type, tuple[str, str]] = {
    Beta: ("trials", "how many future trials to predict"),
    Gamma: ("exposure", "how long the future period is"),
    Normal: ("obs_sd", "the standard deviation of one measurement"),
}


def predictive(
    x: Beta | Gamma | Normal, *, trials: int | None = None, exposure: float | None = None, obs_sd: float | None = None
) -> BetaBinomial | NegativeBinomial | Normal:
    """The exact distribution of the successes in `trials`, the events in `exposure`, or one more measurement."""
    name, setting = _setting(x, trials=trials, exposure=exposure, obs_sd=obs_sd)
    if isinstance(x, Beta):
        return BetaBinomial(x, setting)
    if isinstance(x, Gamma):
        return NegativeBinomial(x, setting)
    return Normal(x.mean, math.hypot(x.sd, checks.positive(name, setting)))


def bf_predict(
    x: Beta | Gamma | Normal,
    n: int = 4000,
    trials: ArrayLike | None = None,
    exposure: ArrayLike | None = None,
    obs_sd: ArrayLike | None = None,
    rng: Seed = None,
) -> NDArray[Any]:
    """n draws of future data: draw the parameter, then draw data given that parameter.

    A list of trials, exposures or sds gives n whole data sets, one to a row, each from one draw of the parameter.
    """
    name, setting = _setting(x, trials=trials, exposure=exposure, obs_sd=obs_sd)
    sizes = checks.counts(name, setting) if isinstance(x, Beta) else checks.non_negative(name, setting)
    n, generator = checks.draw_count("n", n), checks.generator(rng)
    checks.draw_count(f"n × the length of {name}", n * sizes.size, minimum=0)
    parameter = x._sample(n, generator)[:, np.newaxis]
    data: NDArray[Any]
    largest = sizes.max(initial=0) * (parameter.max() if isinstance(x, Gamma) else 1)
    if largest > 1e18 and not isinstance(x, Normal):
        raise ValueError(f"counts as large as {largest:.1e} cannot be drawn: give a smaller {name}")
    if isinstance(x, Beta):
        data = generator.binomial(sizes.astype(np.int64), parameter)
    elif isinstance(x, Gamma):
        data = generator.poisson(parameter * sizes)
    else:
        data = generator.normal(parameter, sizes)
    return data if np.iterable(setting) else data[:, 0]


def _setting(x: object, **given: Any) -> tuple[str, Any]:
    """The one keyword that this family needs."""
    if type(x) not in SETTINGS:
        raise TypeError(f"prediction needs a Beta, Gamma or Normal prior or posterior, not {checks.describe(x)}")
    name, meaning = SETTINGS[type(x)]
    wrong = [other for other, value in given.items() if other != name and value is not None]
    if wrong or (given[name] is None and name != "exposure"):
        instead = f", not {wrong[0]}=" if wrong else ""
        raise ValueError(f"to predict from a {type(x).__name__}, give {name}= ({meaning}){instead}")
    return name, 1 if given[name] is None else given[name]
