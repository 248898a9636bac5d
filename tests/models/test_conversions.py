"""The conversions in docs/from-r.md, against each R package's own law for one step."""

import numpy as np
import pytest

from truepath.models import MODELS

HOURS = np.array([0.1, 1.0, 30.0])


def noise(model, sigma, *shape, hours=HOURS):
    """The variance of position, its covariance with velocity, and the variance of velocity."""
    return sigma**2 * MODELS[model].steps(hours, *shape)[2:]


def test_crawl():
    ln_sigma, ln_beta = 7.1, -0.8
    variance, b = np.exp(2 * ln_sigma), np.exp(ln_beta)
    once, twice = 1 - np.exp(-b * HOURS), 1 - np.exp(-2 * b * HOURS)
    theirs = variance * np.array([HOURS - 2 * once / b + twice / (2 * b), once**2 / 2, b * twice / 2])
    np.testing.assert_allclose(noise("ctcrw", np.exp(ln_sigma + ln_beta), np.exp(ln_beta)), theirs)


def test_ctmm():
    diffusion, tau, seconds = 40.0, 5000.0, 3600 * HOURS
    once, twice = 1 - np.exp(-seconds / tau), 1 - np.exp(-2 * seconds / tau)
    theirs = diffusion * np.array([2 * seconds - tau * (2 * once + once**2), once**2, twice / tau])
    beta = 3600 / tau
    ours = noise("ctcrw", beta * np.sqrt(7200 * diffusion), beta)
    np.testing.assert_allclose(ours / [[1], [3600], [3600**2]], theirs)
    np.testing.assert_allclose(noise("brownian", np.sqrt(7200 * diffusion))[0], 2 * diffusion * seconds)


def test_animotum_crw_nears_irw_as_its_steps_shrink():
    diffusion, count = 0.3, 2000
    step = 6 / count
    # Velocity takes its kick, and the position then moves at the new velocity.
    transition, kick, theirs = np.array([[1, step], [0, 1]]), np.array([step, 1]), np.zeros((2, 2))
    for _ in range(count):
        theirs = transition @ theirs @ transition.T + 2 * diffusion * step * np.outer(kick, kick)
    ours = noise("irw", 1000 * np.sqrt(2 * diffusion), hours=[6.0])[:, 0]
    np.testing.assert_allclose(ours / 1000**2, theirs[np.triu_indices(2)], rtol=1e-3)


@pytest.mark.parametrize("hours", HOURS)
def test_animotum_rw_is_brownian_at_one_interval(hours):
    sigma = 1.7
    ours = noise("brownian", 1000 * sigma * np.sqrt(hours), hours=[hours])[0, 0]
    assert ours / 1000**2 == pytest.approx((sigma * hours) ** 2)


def test_ctmm_ou_and_ouf():
    variance, slow, fast, seconds = 4e6, 3e5, 5000.0, 3600 * HOURS
    ours = noise("ou", np.sqrt(variance), slow / 3600)[0]
    np.testing.assert_allclose(ours, variance * (1 - np.exp(-2 * seconds / slow)))

    a, b = 1 / slow, 1 / fast
    A, B = np.exp(-a * seconds), np.exp(-b * seconds)
    theirs = variance * (1 - ((b * A - a * B) ** 2 + a * b * (A - B) ** 2) / (b - a) ** 2)
    np.testing.assert_allclose(noise("ouf", np.sqrt(variance), slow / 3600, fast / 3600)[0], theirs)
