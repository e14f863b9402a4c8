import numpy as np
import pytest
from scipy import stats

from fermi_edu.questions import GridPosterior


def test_a_grid_posterior_matches_a_known_one():
    """(x, y) are Normal around (s, −s) with a fixed covariance, and s is Normal(1, 0.5)."""
    covariance = np.array([[2, 0.6], [0.6, 1]])

    def log_density(params):
        x, y, s = params
        return stats.multivariate_normal([0, 0], covariance).logpdf(np.c_[x - s, y + s]) + stats.norm.logpdf(s, 1, 0.5)

    fit = GridPosterior.of(log_density, 2, np.linspace(-3, 5, 81))
    assert fit.covariances[7] == pytest.approx(covariance)
    assert fit.moments(fit.grid) == pytest.approx((1, 0.5))
    assert fit.moments(fit.means[:, 1], fit.covariances[:, 1, 1]) == pytest.approx((-1, np.sqrt(1.25)))
