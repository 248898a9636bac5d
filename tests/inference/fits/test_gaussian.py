"""A maximum-likelihood fit's regions and draws allow for unsure parameters."""

import pickle

import numpy as np
import pandas as pd
import pytest
from made_up import after

import truepath as tp
from truepath.simulation import observe, simulate


def inside(located, points):
    miss, (xx, xy, yy) = points - located.position, located.region
    return yy * miss.real**2 - 2 * xy * miss.real * miss.imag + xx * miss.imag**2 <= xx * yy - xy**2


@pytest.fixture(scope="module")
def on_zero():
    """Fits whose tau lands on zero although it is 1, with their true paths."""
    rng, found = np.random.default_rng(0), []
    while len(found) < 25:
        truth = simulate("ctcrw", {"beta": 0.5, "sigma": 6}, np.arange(50.0), rng)
        (fit,) = tp.fit(observe(truth, rng, 1.0).table(), "ctcrw").tracks.values()
        found += [(fit, truth)] * bool(fit.values[-1] < 1e-3)
    return found


def test_regions_hold_the_animal_when_tau_lands_on_zero(on_zero):
    assert np.mean([inside(fit.locate(truth.times), truth.points) for fit, truth in on_zero]) > 0.75


def test_draws_agree_with_the_regions(on_zero):
    times, rng = np.array([-2.0, 7, 20.5, 31]), np.random.default_rng(1)
    held = [inside(fit.locate(times), fit.draw(times, 200, rng)) for fit, _ in on_zero]
    np.testing.assert_allclose(np.mean(held, axis=(0, 1)), 0.95, atol=0.015)


def test_regions_are_close_to_those_of_the_sampled_posterior(on_zero):
    fit, truth = on_zero[0]
    fixes = pd.DataFrame({"time": truth.times, "x": fit.track.position.real, "y": fit.track.position.imag})
    sampled, maximised = (method(fixes, "ctcrw").predict()["major_95"] for method in (tp.sample, tp.fit))
    np.testing.assert_allclose(maximised, sampled, rtol=0.2)


def scattered(sd):
    east, north = np.random.default_rng(0).normal(0, sd / 111_195, (2, 100))
    return pd.DataFrame({"time": after(12 * np.arange(100)), "lon": east, "lat": north, "sensor": "gps"})


def test_an_error_that_the_sensors_prior_all_but_rules_out_is_named():
    assert "far larger than" in tp.fit(scattered(200), "ctcrw").animals["message"][0]
    assert "far larger than" not in tp.fit(scattered(30), "ctcrw").animals["message"][0]


def test_the_sensor_decides_where_error_and_movement_look_alike():
    assert 5 < tp.fit(scattered(500), "ou").predict()["major_95"].median() < 100


def test_a_comparison_charges_for_every_free_parameter():
    table = tp.compare(scattered(500), ["adaptive", "ouf", "brownian"]).set_index("model")["parameters"]
    assert table["adaptive"] > table["ouf"] == 4 > table["brownian"] == 2


def test_a_saved_fit_keeps_its_priors():
    (fit,) = tp.fit(scattered(500)[:20], "ctcrw").tracks.values()
    saved = pickle.loads(pickle.dumps(fit))
    np.testing.assert_array_equal(saved.rows, fit.rows)
