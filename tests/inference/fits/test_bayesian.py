import pickle

import numpy as np
import pytest

import truepath as tp
from truepath.models import MODELS
from truepath.simulation import observe, simulate

TIMES = np.array([7.0, -2.0, 3.5, 11.0, 16.0])


def fit_of(model, axes=2, method=tp.sample):
    """So few fixes that the parameters' uncertainty matters."""
    rng = np.random.default_rng(2)
    fixes = observe(simulate("crw", {"gamma": 0.7, "sigma": 4}, np.arange(12.0), rng, axes=axes), rng, 1.0)
    (fit,) = method(fixes.table(), model).tracks.values()
    return fit


@pytest.mark.parametrize(("model", "axes"), [*((model, 2) for model in MODELS), ("crw", 1)])
def test_positions_and_regions_agree_with_posterior_paths(model, axes):
    fit = fit_of(model, axes)
    located = fit.locate(TIMES)
    misses = fit.draw(TIMES, 6000, np.random.default_rng(0)) - located.position
    x, y = misses.real, misses.imag
    assert (np.abs(misses.mean(axis=0)) < 0.06 * misses.std(axis=0)).all()
    np.testing.assert_allclose(x.std(axis=0), np.sqrt(located.covariance[0]), rtol=0.07)
    xx, xy, yy = located.region
    distances = (yy * x * x - 2 * xy * x * y + xx * y * y) / (xx * yy - xy**2) if axes == 2 else x * x / xx
    np.testing.assert_allclose((distances <= 1).mean(axis=0), 0.95, atol=0.013)


def test_a_position_depends_on_no_other_time_and_survives_pickling():
    fit = fit_of("ctcrw")
    together, alone = fit.locate(TIMES), pickle.loads(pickle.dumps(fit)).locate(TIMES[2:3])
    for many, one in zip(together, alone, strict=True):
        np.testing.assert_allclose(many[..., 2:3], one, rtol=1e-6, atol=1e-9)
