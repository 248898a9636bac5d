"""The range-resident models against ctmm's own likelihood, and the order of their timescales."""

import numpy as np
import pandas as pd
import pytest
from pyproj import Proj

import truepath as tp
from truepath.inference.centred import state_space
from truepath.models import MODELS
from truepath.simulation import observe, simulate
from truepath.tracks.measurements import Measurements


def test_with_the_centre_at_its_maximum_the_likelihood_is_ctmms(shared):
    for row in pd.read_csv(shared / "ranges/ml_reference.csv").itertuples():
        fixes = pd.read_csv(shared / f"ranges/tracks/{row.track}.fixes.csv", parse_dates=["time"])
        hours = ((fixes["time"] - fixes["time"][0]) / pd.Timedelta(hours=1)).to_numpy()
        east, north = Proj(row.projection)(fixes["lon"].to_numpy(), fixes["lat"].to_numpy())
        space = state_space(
            MODELS[row.model.lower()], Measurements.of_unknown_error(hours, east + 1j * north)
        )
        shape = [row.tau_position, row.tau_velocity][: space.sigma_column]
        values = np.array([*shape, row.sigma**0.5, 1e-6])
        centre = space.centre(values)
        # Integrating the centre out multiplies the likelihood by the volume of its Gaussian.
        volume = 2 * np.pi * np.sqrt(np.linalg.det(centre.covariance))
        assert space.log_likelihood(values)[0] - np.log(volume) == pytest.approx(row.loglike, abs=1e-4)
        assert centre.position == pytest.approx(complex(row.mu_x, row.mu_y), abs=0.01)
        assert centre.covariance[0, 0] ** 0.5 == pytest.approx(row.mu_se, rel=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_equal_timescales_keep_their_order_in_estimates_intervals_and_draws(seed):
    rng = np.random.default_rng(seed)
    truth = simulate("ouf", {"sigma": 50, "tau_position": 3, "tau_velocity": 3}, np.arange(150.0), rng)
    fit = tp.fit(observe(truth, rng, 1.0).table(), "ouf")
    position, velocity = (row for _, row in fit.parameters[["estimate", "low", "high"]][:2].iterrows())
    assert (position >= velocity * (1 - 1e-3)).all()
    assert velocity["low"] < 3 < position["high"]
    (track,) = fit.tracks.values()
    assert (track.rows[:, 0] >= track.rows[:, 1]).all()


@pytest.mark.parametrize(("held", "other", "side"), [("tau_position", 1, -1), ("tau_velocity", 0, 1)])
def test_a_held_timescale_bounds_the_other(held, other, side):
    rng, value = np.random.default_rng(0), {"tau_position": 0.5, "tau_velocity": 40.0}[held]
    truth = simulate("ouf", {"sigma": 50, "tau_position": 9, "tau_velocity": 3}, np.arange(150.0), rng)
    fit = tp.fit(observe(truth, rng, 1.0).table(), "ouf", fixed={held: value})
    assert side * (fit.parameters["estimate"][other] - value) > -1e-9
    assert np.isfinite(fit.predict()["major_95"]).all()
