"""The likelihood, the smoother and the draws of every model, against the dense Gaussian."""

from dataclasses import replace

import numpy as np
import pytest
from oracles.dense import posterior
from oracles.laws import usual_shape

from truepath.errors import InputError
from truepath.inference.centred import state_space
from truepath.inference.state_space import Start
from truepath.models import MODELS, RangeModel
from truepath.tracks.measurements import Measurements

pytestmark = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)

UNEVEN = np.array([0, 1.3, 2, 2, 2.9, 7, 7.01, 9, 10.5])
EVEN = np.array([0.0, 1, 2, 2, 3, 7, 8, 9, 11])
# Out of order, repeated, on fixes, between the first two, and past both ends.
ASKED = np.array([4.25, -3, -0.5, 0, 0.25, 0.75, 2, 4.25, 5, 9, 14.5])

STARTS = {
    "diffuse": None,
    "diffuse velocity": Start(velocity_variance=np.inf),
    "irregular tutorial": Start(1e6, 100.0, first_fix_counts=False),
    "bayes tutorial": Start(100.0, 100.0),
}


def fixes_for(model, errors, time=None):
    rng = np.random.default_rng(1)
    time = (EVEN if model.even_steps else UNEVEN) if time is None else time
    size = len(time)
    minor, direction = rng.uniform(0.3, 2, size), np.exp(2j * np.pi * rng.random(size))
    ratio = {"ellipses": rng.uniform(1, 6, size), "thin": rng.permutation(np.geomspace(10, 37_000, size))}
    ratio["all thin"] = 37_000
    ratio["first thin"], ratio["second thin"] = 1 + 37_000 * np.eye(size)[:2]
    ratio["one-axis fixes"] = np.where(np.arange(size) % 3 == 2, 1e12, 2.0)
    major = minor * ratio.get(errors, 1.0)
    noise = direction * (np.minimum(major, 1e5) * rng.normal(size=size) + 1j * minor * rng.normal(size=size))
    position = 500 - 300j + (2 + 1j) * time + noise
    fixes = Measurements(time, position, major, minor, direction, np.arange(size) % 4 != 1)
    return replace(fixes, position=position.real + 0j, axes=1) if errors == "one axis" else fixes


class UnitVectors:
    """In place of random numbers: the first draw is then the mean, and the rest span the covariance."""

    used = 0

    def standard_normal(self, shape=None, out=None):
        out = np.empty(shape) if out is None else out
        size = out[0].size
        self.used += size
        out[:] = np.eye(len(out), size, k=size - self.used - 1).reshape(out.shape)
        return out


def check(model, fixes, asked=ASKED, start=None, sigma=1.7, tolerance=1e-8):
    values = np.array([*usual_shape(model), sigma, 0.9])
    space, expected = state_space(model, fixes, start), posterior(model, values, fixes, asked, start)
    assert space.log_likelihood(values)[0] == pytest.approx(expected.log_likelihood, abs=10 * tolerance)
    forecasts = space.forecasts(values)
    np.testing.assert_allclose(forecasts.log_density, expected.log_densities, atol=10 * tolerance)
    np.testing.assert_allclose(np.abs(forecasts.residual) ** 2, expected.squares, atol=10 * tolerance)

    def split(points):
        return np.stack([points.real, points.imag], axis=-1)[..., : fixes.axes]

    sd = np.sqrt(np.einsum("iaia->ia", expected.covariance))
    product = np.multiply.outer(sd, sd)
    smoothed = space.smooth(values, asked)
    blocks = smoothed.covariance[[[0, 1], [1, 2]]].T[:, : fixes.axes, : fixes.axes]
    assert np.abs((split(smoothed.position) - expected.mean) / sd).max() < tolerance
    misses = (blocks - np.einsum("iaib->iab", expected.covariance)) / np.einsum("iaib->iab", product)
    assert np.abs(misses).max() < tolerance

    paths = split(space.draw(values, asked, 3 + 4 * (len(fixes) + len(asked)), UnitVectors()))
    assert np.abs((paths[0] - expected.mean) / sd).max() < tolerance
    drawn = np.einsum("dia,djb->iajb", paths[1:] - paths[0], paths[1:] - paths[0])
    assert np.abs((drawn - expected.covariance) / product).max() < tolerance


@pytest.mark.parametrize("errors", ["one axis", "round", "ellipses"])
@pytest.mark.parametrize("start", STARTS.values(), ids=STARTS)
def test_each_start(model, errors, start):
    if start and isinstance(model, RangeModel):
        with pytest.raises(InputError, match="does not apply"):
            state_space(model, fixes_for(model, errors), start)
        return
    # A stated start says nothing of the time before it.
    check(model, fixes_for(model, errors), ASKED if start is None else ASKED[ASKED >= 0], start)


@pytest.mark.parametrize("errors", ["thin", "all thin", "first thin", "second thin", "one-axis fixes"])
def test_thin_ellipses(model, errors):
    check(model, fixes_for(model, errors), tolerance=1e-4)


@pytest.mark.parametrize("errors", ["round", "ellipses"])
def test_repeated_first_and_last_times(model, errors):
    check(model, fixes_for(model, errors, np.array([0.0, 0, 0, 1, 1, 2, 3, 5, 5])))


@pytest.mark.parametrize("sigma", [1e-7, 1e5])
@pytest.mark.parametrize("errors", ["round", "ellipses"])
def test_error_far_above_or_below_the_movement(model, errors, sigma):
    check(model, fixes_for(model, errors), sigma=sigma, tolerance=1e-5)


@pytest.mark.parametrize("sigma", [1e-9, 1e-3, 1.0])
@pytest.mark.parametrize("errors", ["round", "ellipses"])
def test_a_burst_and_then_a_long_silence(model, errors, sigma):
    # A millisecond and then a month, in hours.
    burst = np.array([0, 1, 2]) * (1.0 if model.even_steps else 3e-7)
    time = np.concatenate([burst, 720 + burst, [1440, 1441]])
    asked = np.array([-5, burst[1] / 2, 1.5, 300, 600, 720, 1000, 1500])
    check(model, fixes_for(model, errors, time), asked, sigma=sigma, tolerance=1e-4)


@pytest.mark.parametrize("errors", ["round", "ellipses"])
@pytest.mark.parametrize("time", [None, np.array([0.0, 0, 0, 0, 1, 2, 5])], ids=["usual", "one instant"])
def test_many_rows_of_values_at_once(model, errors, time):
    fixes = fixes_for(model, errors, time)
    usual = np.array([*usual_shape(model), 1.7, 0.9])
    rows = usual * np.random.default_rng(2).choice([0.5, 1.0], (11, len(usual)))
    expected = [posterior(model, row, fixes).log_likelihood for row in rows]
    np.testing.assert_allclose(state_space(model, fixes).log_likelihood(rows), expected, rtol=1e-10)


def test_many_rows_at_once_after_a_burst_and_a_silence(model):
    burst = np.arange(5) * (1.0 if model.even_steps else 3e-7)
    fixes = fixes_for(model, "ellipses", np.concatenate([burst, [720, 1440, 2160]]))
    rows = np.array([[*usual_shape(model), sigma, 0.9] for sigma in (1e-9, 1e-6, 1e-3, 1.0)])
    expected = [posterior(model, row, fixes).log_likelihood for row in rows]
    np.testing.assert_allclose(state_space(model, fixes).log_likelihood(rows), expected, rtol=1e-6)


def test_many_rows_at_once_on_a_long_track(model):
    time = np.arange(3000.0)
    fixes = Measurements.of_unknown_error(time, 4e6 + 30 * np.exp(0.1j * time))
    space, shape = state_space(model, fixes), usual_shape(model)
    rows = np.array([[*shape, sigma, tau] for sigma, tau in [(1, 2), (3, 1), (10, 20), (0.1, 0.2), (2, 2)]])
    expected = [np.nansum(space.forecasts(row).log_density) for row in rows]
    np.testing.assert_allclose(space.log_likelihood(rows), expected, rtol=1e-8)
