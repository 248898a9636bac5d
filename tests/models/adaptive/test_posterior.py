"""Paths given a history against the dense Gaussian, and the outputs against each other."""

import pickle

import numpy as np
import pytest
from oracles import switching, tiny

from truepath.inference.fits.adaptive import AdaptiveFit
from truepath.models.adaptive import histories, smoother
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.posterior import Posterior


def one_history(kind):
    """A posterior whose lanes all hold the same history, with no known places.

    The GPS fixes are days apart, so that their slow error is forgotten to the last digit.
    """
    model = AdaptiveModel.of(tiny.wandering(kind, 12, hours=48 if kind == "gps" else 1))
    posterior = Posterior.given(model, np.tile(model.prior.mean, (8, 1)), np.random.default_rng(0))
    for choices in posterior.histories[0]:
        choices[:] = choices[:, :1]
    posterior.histories[0].places[:] = -1
    return model, posterior


@pytest.mark.parametrize("kind", [*tiny.KINDS, "gps"])
def test_the_smoother_and_the_draws_match_the_dense_gaussian(kind):
    model, posterior = one_history(kind)
    (track, law, _), (levels, parts, _) = tiny.tables(model), posterior.histories[0]
    between = np.linspace(model.knots.time[0], model.knots.time[-1], 9)[1:-1]
    times = np.union1d(model.knots.time, between)
    own = levels[np.searchsorted(model.knots.time, times[1:]), 0]
    covariance = switching.state_covariance(track, law, np.diff(times) / model.interval, own)
    points = np.searchsorted(times, model.errors.stated.time)
    rows, values, noise = switching.measurements(track, law, points, parts[:, 0], len(covariance))
    gain = np.linalg.solve(rows @ covariance @ rows.T + np.diag(noise), rows @ covariance).T
    mean, covariance = (gain @ values).reshape(-1, 8), covariance - gain @ rows @ covariance
    eastings = covariance[2::8, 2::8] + model.errors.slow.lasting**2

    position, spread, _ = posterior.locate(times)
    sd = np.sqrt(np.diag(eastings))
    np.testing.assert_allclose(((position - model.origin).real - mean[:, 2]) / sd, 0, atol=1e-3)
    np.testing.assert_allclose(spread[0], sd**2, rtol=1e-3)
    paths = posterior.draw(times, 4000, np.random.default_rng(1))[0]
    np.testing.assert_allclose((paths.mean(axis=0) - position).real / sd, 0, atol=0.07)
    np.testing.assert_allclose((np.cov(paths.real.T) - eastings) / np.outer(sd, sd), 0, atol=0.09)


@pytest.fixture(scope="module")
def fit():
    return AdaptiveFit(tiny.wandering("argos", 150))


def test_regions_hold_95_percent_of_the_draws_and_of_those_from_fresh_histories(fit):
    times = np.linspace(-5, fit.track.time[-1] + 5, 300)
    position, _, (xx, xy, yy) = fit.locate(times)
    rng = np.random.default_rng(1)
    for posterior in (fit.posterior, Posterior.given(fit.model, fit.posterior.values, rng)):
        off = posterior.draw(times, 320, rng)[0] - position
        inside = yy * off.real**2 - 2 * xy * off.real * off.imag + xx * off.imag**2 < xx * yy - xy**2
        assert inside.mean() == pytest.approx(0.95, abs=0.015)


def test_doubt_grows_away_from_either_end(fit):
    away = np.array([0.0, 0.1, 3.0, 100.0, 1e6])
    for end, sign in (fit.track.time[0], -1), (fit.track.time[-1], 1):
        _, (xx, _, yy), _ = fit.locate(end + sign * away)
        assert (np.diff(xx + yy)[1:] > 0).all()
        here, beyond = fit.draw(end + sign * np.array([0, 1e-6]), 16, np.random.default_rng(0)).T
        assert np.abs(beyond - here).max() < 0.1 * here.std()


def test_blocks_and_pickling_change_nothing(fit, monkeypatch):
    times = np.random.default_rng(0).uniform(-5, fit.track.time[-1] + 5, 100)
    expected = fit.locate(times)
    monkeypatch.setattr(smoother, "_POINTS_AT_ONCE", 37)
    for found, wanted in zip(pickle.loads(pickle.dumps(fit)).locate(times), expected, strict=True):
        np.testing.assert_allclose(found, wanted, rtol=1e-9)


@pytest.mark.parametrize("knots", [1, 7, 30, 50])
def test_the_evidence_kept_at_knots_serves_any_times(fit, knots, monkeypatch):
    asked = [np.random.default_rng(count).uniform(-5, fit.track.time[-1] + 5, count) for count in (3, 400)]
    expected = [fit.locate(times) for times in asked]
    monkeypatch.setattr(smoother, "_POINTS_AT_ONCE", 37)
    monkeypatch.setattr(smoother, "_KNOTS_AT_ONCE", knots)
    fresh = pickle.loads(pickle.dumps(fit))
    for times, (position, (xx, _, yy), _) in zip(asked, expected, strict=True):
        found = fresh.locate(times)
        np.testing.assert_allclose((found.position - position) / np.sqrt(xx + yy), 0, atol=1e-5)
        np.testing.assert_allclose(found.covariance[0], xx, rtol=1e-5)


def test_histories_drawn_in_blocks_follow_the_fixes_as_well(fit, monkeypatch):
    monkeypatch.setattr(histories, "_KNOTS_AT_ONCE", 16)
    position, (xx, _, yy), _ = fit.locate(fit.track.time)
    found = AdaptiveFit(fit.track).locate(fit.track.time).position
    assert np.median(np.abs(found - position) / np.sqrt(xx + yy)) < 0.25


def test_draws_carry_the_speed_of_their_levels(fit):
    times = np.arange(0, fit.track.time[-1], 0.1)
    paths = fit.paths(times, 40, np.random.default_rng(0))
    steps = np.abs(np.diff(paths.points))
    assert np.corrcoef(np.log(steps).ravel(), np.log(paths.speed[:, 1:]).ravel())[0, 1] > 0.5
