"""Rejection sampling and shapely are the oracles."""

import pickle

import numpy as np
import pytest
import shapely
from pyproj import Proj
from scipy.stats import ks_2samp

import truepath as tp
from tests.coasts import crosses, on_earth, table, wanderer

# A steady swim along y = 0, with fixes 300 m either side of x = 0.
SWIM = np.arange(-14.5, 15) * 600 + np.random.default_rng(0).normal(0, 150, (30, 2)) @ [1, 1j]
SWIM[14:16] = -300, 300
FIXES = table(SWIM, 5.0)
SPIT = shapely.box(-20, -20_000, 20, 700)
FINE = np.arange(12, 17, 0.02)


def posterior(fixes, model="ctcrw", **options):
    (fit,) = tp.fit(fixes, model, **options).tracks.values()
    return fit


def rng():
    return np.random.default_rng(1)


# The method is only approximate for a mixture.
@pytest.mark.parametrize(("model", "limit"), [("brownian", 0.1), ("ctcrw", 0.1), ("adaptive", 0.15)])
def test_draws_agree_with_rejection_sampling(model, limit):
    fixes, rock = table(SWIM[10:20], 40.0), shapely.box(-120, -70, 120, 30)
    free, barred = posterior(fixes, model), posterior(fixes, model, avoid=rock)
    time = barred.ensemble.course.time
    drawn = free.draw(time, 6000, rng())
    kept, ours = drawn[~crosses(drawn, rock)], barred.draw(time, 1000, rng())
    assert 300 < len(kept) < 3600
    assert not crosses(ours, rock).any()
    middle = np.searchsorted(time, 4.5)
    for measure in (
        lambda paths: paths[:, middle].imag,
        lambda paths: paths[:, middle - 8].real,
        lambda paths: np.abs(np.diff(paths[:, middle - 20 : middle + 20])).sum(axis=1),
    ):
        assert ks_2samp(measure(kept), measure(ours)).statistic < limit
    assert ks_2samp(kept[:, middle].imag, drawn[:, middle].imag).statistic > 1.1 * limit


@pytest.mark.parametrize("model", ["adaptive", "ctcrw", "irw"])
def test_a_fish_goes_round_a_headland_that_free_draws_do_not(model):
    free, barred = tp.fit(FIXES, model), tp.fit(FIXES, model, avoid=SPIT)
    (own,), (unbarred,) = barred.tracks.values(), free.tracks.values()
    assert crosses(unbarred.draw(FINE, 50, rng()), SPIT).mean() > 0.8
    paths = own.paths(FINE, 300, rng())
    assert not crosses(paths.points, SPIT).any()
    assert not crosses(own.locate(FINE).position, SPIT)
    assert (paths.speed is not None) == (model == "adaptive")
    # Even in steps from fix to fix, the distance counts the way round.
    steps = own.paths(np.array([14.0, 15.0]), 50, rng())
    assert (steps.steps > 1000).all()
    assert (own.step_lengths(paths, np.array([100, 150])) > 1000).all()
    if model == "ctcrw":
        assert barred.metrics()["distance"][0] > free.metrics()["distance"][0] + 500


def test_draws_pass_on_both_sides_of_an_island():
    island = shapely.box(-50, -600, 50, 600)
    north = posterior(FIXES, avoid=island).draw(np.array([14.5]), 200, rng()).imag > 0
    assert 0.1 < north.mean() < 0.9


def test_positions_do_not_depend_on_the_step_or_on_pickling():
    fit = posterior(FIXES, "adaptive", avoid=SPIT)
    coarse, fine = fit.locate(FINE[::10]), pickle.loads(pickle.dumps(fit)).locate(FINE)
    for one, other in zip(coarse, fine, strict=True):
        np.testing.assert_allclose(one, other[..., ::10], rtol=1e-5, atol=1e-3)


def test_a_barrier_that_no_fix_comes_near_changes_nothing():
    barred, free = tp.fit(FIXES, "ctcrw", avoid=shapely.box(0, 9000, 100, 9100)), tp.fit(FIXES, "ctcrw")
    assert barred.predict(step=0.5).equals(free.predict(step=0.5))
    assert barred.draw(3).equals(free.draw(3))


@pytest.mark.parametrize("barrier", [shapely.box(-1e5, 700, 1e5, 1e5), shapely.box(-1e5, 700, 1e5, 705)])
def test_a_fix_on_the_wrong_side_is_an_error_and_not_a_crossing(barrier):
    fit = tp.fit(table(np.where(np.arange(30) == 14, 900j, SWIM), 5.0), "ctcrw", avoid=barrier)
    (own,) = fit.tracks.values()
    assert not crosses(own.draw(FINE, 50, rng()), barrier).any()
    assert fit.table("fixes").query("not used")[["time", "reason"]].to_numpy().tolist() == [
        [14, "it lies beyond the barrier"]
    ]


def test_a_haul_out_on_the_shore_itself_is_allowed():
    land, places = shapely.box(-1e5, -1e5, 1e5, 0), SWIM + 600j
    places[22:] -= 4200
    places[:12] += 1800
    places[12:22] = rng().normal(0, 5, (10, 2)) @ [1, 1j]
    fit = posterior(table(places, 5.0), "adaptive", avoid=land)
    at_rest = fit.locate(np.arange(12.0, 22)).position
    assert len(fit.track.time) == 30
    assert (at_rest.imag >= 0).all()
    assert np.abs(at_rest).max() < 25
    assert not any("barr" in note for note in fit.notes())


def test_a_barrier_that_cuts_a_track_in_two_is_crossed_once_and_said_to_be():
    wall = shapely.box(-20, -1e6, 20, 1e6)
    fit = posterior(FIXES, avoid=wall)
    assert "crosses what is barred (the inside of the polygon) once" in " ".join(fit.notes())
    np.testing.assert_allclose(fit.locate(fit.track.time).position, SWIM, atol=60)


def test_a_run_of_fixes_within_the_barrier_is_followed():
    fit = posterior(FIXES, avoid=shapely.box(-1300, -3000, 1300, 3000))
    assert "4 of its fixes lie plainly in what is barred" in " ".join(fit.notes())
    np.testing.assert_allclose(fit.locate(fit.track.time).position, SWIM, atol=60)


@pytest.mark.parametrize("barrier", [{"avoid": "land"}, {"within": shapely.box(50, 50, 51, 51)}])
def test_an_animal_that_ignores_the_barrier_keeps_its_fit(barrier):
    bird = on_earth(wanderer(40), 2.3, 47)
    barred = tp.fit(bird, "ctcrw", **barrier)
    assert "The barrier was not applied" in barred.animals["message"][0]
    assert barred.predict().equals(tp.fit(bird, "ctcrw").predict())


def test_a_winding_channel_far_narrower_than_the_error_holds_every_draw():
    along = np.linspace(0, 20_000, 400)
    middle = along + 1500j * np.sin(along / 1200)
    fjord = shapely.LineString(np.column_stack([middle.real, middle.imag])).buffer(60)
    fixes = table(middle[::10] + rng().normal(0, 500, (40, 2)) @ [1, 1j], 500.0)
    barred, free, time = posterior(fixes, within=fjord), posterior(fixes), np.arange(0, 39, 0.02)
    assert not crosses(barred.draw(time, 20, rng()), fjord.boundary).any()
    errors = [np.abs(fit.locate(np.arange(40.0)).position - middle[::10]).mean() for fit in (barred, free)]
    assert errors[0] < errors[1]


@pytest.mark.parametrize(("lon", "lat"), [(180, -17), (40, 89.99), (-100, -89.9)])
def test_it_works_across_the_antimeridian_and_near_the_poles(lon, lat):
    spit = on_earth(SPIT, lon, lat)
    paths = posterior(on_earth(FIXES, lon, lat), avoid=spit).paths(FINE, 20, rng())
    x, y = Proj(spit.crs)(paths.lon, paths.lat)
    assert not crosses(x + 1j * y, SPIT.buffer(-5)).any()


def test_it_works_at_the_end_of_a_migration_of_10_000_km():
    places = np.append(np.linspace(-1e7, -1e5, 100) + 5e3j * rng().normal(size=100), 30 * SWIM[14:])
    cape = shapely.box(-500, -1e5, 500, 25_000)
    given = on_earth(cape, 170, 55)
    fit = posterior(on_earth(table(places, 100.0), 170, 55), avoid=given)
    paths = fit.paths(np.arange(98, 104, 0.02), 20, rng())
    x, y = Proj(given.crs)(paths.lon, paths.lat)
    assert not crosses(x + 1j * y, cape.buffer(-5)).any()


def test_times_may_be_in_any_order_and_beyond_the_track():
    fit, time = posterior(FIXES, avoid=SPIT), np.array([40, 14.5, -3, 14.5, 0, 29])
    drawn = fit.draw(time, 3, rng())
    assert np.isfinite(drawn).all()
    assert (drawn[:, 1] == drawn[:, 3]).all()
    np.testing.assert_allclose(drawn[:, 4:], np.tile(SWIM[[0, 29]], (3, 1)), atol=100)
