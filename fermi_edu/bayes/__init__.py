"""The maths: distributions, priors, updates, summaries, Fermi estimates and their plots.

To read it, start with families.py, updates.py, elicit.py, intervals.py and predict.py. For Fermi estimates go on to
simulate.py, sampling.py and sensitivity.py, and for MCMC to mcmc.py. The rest is arithmetic on distributions, and
code that checks input, formats output or guards extreme cases.
"""

from fermi_edu.bayes.counts import BetaBinomial, NegativeBinomial
from fermi_edu.bayes.distribution import Distribution
from fermi_edu.bayes.elicit import (
    between,
    expert_beta_prior,
    expert_gamma_prior,
    expert_lognormal_prior,
    expert_normal_prior,
)
from fermi_edu.bayes.families import Beta, Gamma, LogNormal, Normal
from fermi_edu.bayes.fit import fit_beta_prior, fit_gamma_prior, fit_normal_prior
from fermi_edu.bayes.intervals import hdi
from fermi_edu.bayes.plots import plot_posterior
from fermi_edu.bayes.predict import bf_predict, predictive
from fermi_edu.bayes.quantity import Estimate
from fermi_edu.bayes.sampling import Simulation, bf_draws
from fermi_edu.bayes.scenarios import Comparison, bf_compare_scenarios
from fermi_edu.bayes.sensitivity import Sensitivity, bf_sensitivity
from fermi_edu.bayes.simulate import bf_fermi_simulate
from fermi_edu.bayes.summary import Summary, posterior_summary
from fermi_edu.bayes.updates import beta_binom_posterior, gamma_poisson_posterior, normal_normal_posterior

__all__ = [
    "Beta",
    "BetaBinomial",
    "Comparison",
    "Distribution",
    "Estimate",
    "Gamma",
    "LogNormal",
    "NegativeBinomial",
    "Normal",
    "Sensitivity",
    "Simulation",
    "Summary",
    "beta_binom_posterior",
    "between",
    "bf_compare_scenarios",
    "bf_draws",
    "bf_fermi_simulate",
    "bf_predict",
    "bf_sensitivity",
    "expert_beta_prior",
    "expert_gamma_prior",
    "expert_lognormal_prior",
    "expert_normal_prior",
    "fit_beta_prior",
    "fit_gamma_prior",
    "fit_normal_prior",
    "gamma_poisson_posterior",
    "hdi",
    "normal_normal_posterior",
    "plot_posterior",
    "posterior_summary",
    "predictive",
]
