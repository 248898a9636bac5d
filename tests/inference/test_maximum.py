"""Estimates, standard errors and profiles, against brute force on the parameters themselves."""

import numpy as np
import pandas as pd
import pytest
from oracles.animals import wander
from scipy.optimize import minimize
from scipy.stats import chi2
from statsmodels.tools.numdiff import approx_hess3

import truepath as tp
from truepath.models import MODELS
from truepath.simulation import observe, simulate

every_model = pytest.mark.parametrize("model", MODELS)


def fitted(fixes, model, **options):
    fit = tp.fit(fixes, model=model, **options)
    (track,) = fit.tracks.values()
    return fit, track.space


def brute_force(space, start, held=None):
    """The best log-likelihood and values by Nelder–Mead, with one column held at its start."""
    free = np.arange(len(start)) != held
    most = np.array([1 - 1e-7 if each.kind == "fraction" else np.inf for each in space.parameters])

    def values_at(logs):
        values = np.array(start, dtype=float)
        values[free] = np.exp(logs)
        return np.minimum(values, most)

    def loss(logs):
        return -space.log_likelihood(values_at(logs))[0]

    logs = np.log(start)[free]
    options = {"xatol": 1e-6, "fatol": 1e-8, "initial_simplex": logs - 0.3 * np.eye(len(logs) + 1, len(logs))}
    found = minimize(loss, logs, method="Nelder-Mead", options=options)
    return -found.fun, values_at(found.x)


def usual_start(space):
    resident = {"tau_position": 10.0, "tau_velocity": 1.0, "sigma": 20.0, "tau": 2.0}
    usual = resident if "tau_position" in space.names else {}
    return np.array([usual.get(name, 0.5) for name in space.names])


def animal(model, size=120, tau=2.0):
    """A track on which all of this model's parameters can be estimated."""
    if model not in ("ou", "ouf"):
        return wander(size, tau=tau)
    rng, velocity = np.random.default_rng(2), {"tau_velocity": 1.0} if model == "ouf" else {}
    # In pairs, whose differences show the error.
    times = np.add.outer(rng.uniform(1, 4, size // 2).cumsum(), [0, 0.1]).ravel()
    return observe(
        simulate(model, {"sigma": 25, "tau_position": 8, **velocity}, times, rng), rng, tau
    ).table()


@every_model
@pytest.mark.parametrize("size", [400, 5000])
def test_estimates_and_standard_errors(model, size):
    fit, space = fitted(animal(model, size, tau=3.0), model)
    height, values = brute_force(space, usual_start(space))
    hessian = approx_hess3(values, lambda row: space.log_likelihood(row)[0], epsilon=1e-3 * values)
    errors = np.sqrt(np.diag(np.linalg.inv(-hessian)))
    assert fit.log_likelihood == pytest.approx(height, abs=1e-3)
    assert (np.abs(fit.parameters["estimate"] - values) < 0.02 * errors).all()
    np.testing.assert_allclose(fit.parameters["standard_error"], errors, rtol=0.02)
    np.testing.assert_allclose(fit.parameters["high"] - fit.parameters["low"], 3.92 * errors, rtol=0.05)


@every_model
def test_profile_ends_lie_where_the_likelihood_has_fallen_enough(model):
    fit, space = fitted(animal(model, 400 if model == "ouf" else 60), model)
    table = fit.intervals("profile")
    for column, row in table.iterrows():
        for end in (row["low"], row["high"]):
            start = table["estimate"].mask(table.index == column, end).to_numpy()
            fall = fit.log_likelihood - brute_force(space, start, column)[0]
            assert fall == pytest.approx(chi2.ppf(0.95, 1) / 2, abs=2e-3)


@every_model
def test_profile_on_a_grid(model):
    fit, space = fitted(animal(model, 60), model)
    others = fit.parameters["estimate"].to_numpy()[:-1]
    expected = [brute_force(space, [*others, tau], len(others))[0] for tau in (1.0, 2.0, 4.0)]
    np.testing.assert_allclose(fit.profile("tau", [1, 2, 4])["log_likelihood"], expected, atol=1e-3)


@every_model
def test_error_on_its_boundary(model):
    # A path smoother than any model expects leaves nothing for the error to explain.
    time = np.arange(80.0)
    fit, space = fitted(
        pd.DataFrame({"time": time, "x": 90 * np.sin(time / 5), "y": 70 * np.cos(time / 7)}), model
    )
    table = fit.parameters.set_index("parameter")
    assert table.loc["tau", "low"] <= table.loc["tau", "estimate"] < 1e-5 < table.loc["tau", "high"]
    assert fit.log_likelihood > brute_force(space, np.full(len(table), 0.5))[0] - 1e-3
    start = [*table["estimate"][:-1], table.loc["tau", "high"]]
    assert fit.log_likelihood - brute_force(space, start, len(table) - 1)[0] == pytest.approx(1.92, abs=0.01)


@every_model
def test_movement_on_its_boundary(model):
    # Fixes that alternate are less persistent than any movement, so all of it is error.
    side = np.pi * (-1.0) ** np.arange(60) + np.random.default_rng(0).normal(0, 0.1, 60)
    fit, _ = fitted(pd.DataFrame({"time": np.arange(60.0), "x": side, "y": -side}), model)
    assert fit.parameters["estimate"].iloc[-1] == pytest.approx(np.pi, rel=0.03)
    assert np.ptp(fit.predict()["x"]) < 0.5
    assert np.isfinite(fit.parameters[["estimate", "low", "high"]]).all(axis=None)


@every_model
def test_a_tag_that_repeats_one_position(model):
    fit, _ = fitted(pd.DataFrame({"time": np.arange(30.0), "x": 512_345.5, "y": 7_123_456.25}), model)
    assert np.abs(fit.draw(5, step=0.5)["x"] - 512_345.5).max() < 1e-3


@every_model
def test_held_parameters(model):
    fit, space = fitted(wander(), model, fixed={"tau": 3.0})
    height, _ = brute_force(space, [*np.full(len(space.names) - 1, 0.5), 3.0], len(space.names) - 1)
    assert fit.log_likelihood == pytest.approx(height, abs=1e-3)
    assert fit.parameters.iloc[-1][["estimate", "low", "high"]].tolist() == [3, 3, 3]

    everything = dict(zip(space.names, fit.parameters["estimate"], strict=True))
    held = tp.fit(wander(), model=model, fixed=everything)
    assert held.log_likelihood == pytest.approx(fit.log_likelihood, abs=1e-4)
    assert held.parameters["estimate"].tolist() == list(everything.values())


@pytest.mark.parametrize("fixed", [{"speed": 1.0}, {"tau": 0.0}, {"gamma": 1.0}])
def test_impossible_held_values_are_named(fixed):
    with pytest.raises(tp.InputError, match=next(iter(fixed))):
        tp.fit(wander(), model="crw", fixed=fixed)
