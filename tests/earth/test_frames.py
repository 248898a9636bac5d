"""Journeys made on the ellipsoid, which no single map could hold."""

import numpy as np
import pandas as pd
import pytest
from oracles.animals import EARTH, NOON, apart, on_earth, wander

import truepath as tp
from truepath.earth import Unrolled
from truepath.threads import using_threads

SIZE = 600
HOURS = np.arange(SIZE, dtype=float)


def geodesic(lon, lat, bearing, kilometres):
    one = np.ones(SIZE)
    return EARTH.fwd(lon * one, lat * one, bearing * one, np.linspace(0, 1e3 * kilometres, SIZE))[:2]


def parallel(lat, turns):
    return (np.linspace(0, 360 * turns, SIZE) + 180) % 360 - 180, np.full(SIZE, float(lat))


JOURNEYS = {
    "antimeridian": geodesic(178, -20, 80, 500),
    "Greenwich": geodesic(-1, 51, 100, 200),
    "over the north pole": geodesic(30, 75, 0, 3500),
    "near the south pole": geodesic(-100, -88, 175, 450),
    "round the north pole": parallel(89.5, 2),
    "circumpolar": parallel(-55, 1.2),
    "migration": geodesic(-160, 62, 200, 11_000),
    "pole to pole": geodesic(0, 80, 175, 18_500),
    "there and back": tuple(np.append(axis[::2], axis[::-2]) for axis in geodesic(20, 65, 190, 10_000)),
}
every_journey = pytest.mark.parametrize("path", JOURNEYS.values(), ids=JOURNEYS)


def table(lon, lat, **columns):
    return pd.DataFrame({"time": NOON + pd.to_timedelta(HOURS, "h"), "lon": lon, "lat": lat, **columns})


def blurred(path, metres=200.0):
    rng = np.random.default_rng(0)
    return EARTH.fwd(*path, rng.uniform(0, 360, SIZE), metres * rng.rayleigh(size=SIZE))[:2]


@every_journey
def test_steps_keep_their_length_and_come_back(path):
    frame = Unrolled(HOURS, *blurred(path))
    points, turn = frame.to_plane(HOURS, *path)
    np.testing.assert_allclose(np.abs(np.diff(points)), EARTH.line_lengths(*path), rtol=0.002, atol=1e-3)
    *back, turn_back = frame.from_plane(HOURS, points)
    assert EARTH.inv(*back, *path)[2].max() < 1e-3
    np.testing.assert_allclose(turn_back, turn, atol=1e-6)


@every_journey
@pytest.mark.parametrize("bearing", [0, 90, 217])
def test_a_ground_metre_is_a_metre_in_the_right_direction(path, bearing):
    frame = Unrolled(HOURS, *blurred(path))
    points, turn = frame.to_plane(HOURS, *path)
    moved, _ = frame.to_plane(HOURS, *EARTH.fwd(*path, np.full(SIZE, bearing), np.full(SIZE, 1000.0))[:2])
    np.testing.assert_allclose((moved - points) / turn, 1000 * np.exp(1j * np.radians(90 - bearing)), atol=2)


@every_journey
def test_a_geodesic_error_ellipse_comes_back_as_it_went_in(path):
    # With movement this free, each position rests on its own fix alone.
    bearing = np.random.default_rng(0).uniform(1, 179, SIZE)
    fixes = table(*path, semi_major=3000 * 2**0.5, semi_minor=200 * 2**0.5, orientation=bearing)
    found = tp.fit(fixes, model="brownian", fixed={"sigma": 1e8}).predict()
    np.testing.assert_allclose(found[["major_95", "minor_95"]] / 2.4477, [[3000, 200]] * SIZE, rtol=1e-3)
    np.testing.assert_allclose(found["orientation"], bearing, atol=0.01)
    east = np.hypot(3000 * np.sin(np.radians(bearing)), 200 * np.cos(np.radians(bearing)))
    np.testing.assert_allclose(found["sd_east"], east, rtol=1e-3)


@every_journey
def test_fitted_speed_and_error_are_those_on_the_ground(path):
    fit = tp.fit(table(*blurred(path, 50.0)), model="irw")
    found = fit.predict(step="30min")
    assert found["lon"].between(-180, 180).all()
    speeds = EARTH.line_lengths(found["lon"][::2], found["lat"][::2]) / np.maximum(
        EARTH.line_lengths(*path), 1
    )
    assert np.median(speeds) == pytest.approx(1, abs=0.01)
    assert np.median(apart(found[::2], table(*path))) < 60
    assert apart(found[:-1], found[1:]).max() < 0.7 * max(EARTH.line_lengths(*path)) + 200


@every_journey
@pytest.mark.parametrize("shift", [0.123, 97.0, 200.0])
def test_a_shift_in_longitude_changes_nothing_else(path, shift):
    lon, lat = blurred(path)
    here, there = (tp.fit(table(each, lat), model="ctcrw") for each in (lon, (lon + shift) % 360))
    assert there.log_likelihood == pytest.approx(here.log_likelihood, abs=1e-3)
    expected, found = here.predict(step="45min"), there.predict(step="45min")
    assert apart(found, expected.assign(lon=expected["lon"] + shift)).max() < 0.1
    np.testing.assert_allclose(found["major_95"], expected["major_95"], rtol=1e-3)


@pytest.mark.parametrize("lat", [75, -90])
def test_latitude_changes_no_speed_or_ellipse(lat):
    equator, elsewhere = (tp.fit(on_earth(wander(), 179.9, each, 2000), model="ctcrw") for each in (0, lat))
    np.testing.assert_allclose(elsewhere.parameters["estimate"], equator.parameters["estimate"], rtol=1e-3)
    np.testing.assert_allclose(elsewhere.predict()["major_95"], equator.predict()["major_95"], rtol=1e-3)


@every_journey
@pytest.mark.parametrize("rows", [[0], [300, 301], [SIZE - 2, SIZE - 1]])
def test_wild_fixes_do_not_bend_the_plane(path, rows):
    lon, lat = blurred(path)
    lon[rows], lat[rows] = lon[rows] + 120, -lat[rows] / 2
    points, _ = Unrolled(HOURS, lon, lat).to_plane(HOURS, *path)
    np.testing.assert_allclose(np.abs(np.diff(points)), EARTH.line_lengths(*path), rtol=0.002, atol=1e-3)


@pytest.mark.parametrize("kept", [[0, 300, 599], [0, 150, 300, 450, 599], [0, 1, 2, 3, 4, 5, 598, 599]])
def test_a_migration_seen_in_few_fixes(kept):
    path = JOURNEYS["migration"]
    lon, lat = (axis[kept] for axis in path)
    points, _ = Unrolled(HOURS[kept], lon, lat).to_plane(HOURS[kept], lon, lat)
    np.testing.assert_allclose(np.abs(np.diff(points)), EARTH.line_lengths(lon, lat), rtol=0.01)


@pytest.mark.parametrize("size", [3, 4, 5, 6, 9, 30])
def test_long_steps_that_turn(size):
    rng, places = np.random.default_rng(size), [(0.0, 40.0)]
    for bearing in rng.normal(90, 60, size - 1):
        places.append(EARTH.fwd(*places[-1], bearing, 1.5e6)[:2])
    lon, lat = np.array(places).T
    points, _ = Unrolled(HOURS[:size], lon, lat).to_plane(HOURS[:size], lon, lat)
    np.testing.assert_allclose(np.abs(np.diff(points)), 1.5e6, rtol=0.01)


def test_a_long_track_is_mapped_in_blocks_as_it_would_be_whole(monkeypatch):
    path = JOURNEYS["migration"]
    frame = Unrolled(HOURS, *path)
    points, _ = whole = frame.to_plane(HOURS, *path)
    back = frame.from_plane(HOURS, np.array([points, points + 500]))
    monkeypatch.setattr("truepath.earth.frames._BLOCK", 70)
    with using_threads(2):
        np.testing.assert_allclose(frame.to_plane(HOURS, *path), whole, rtol=1e-14)
        np.testing.assert_allclose(
            frame.from_plane(HOURS, np.array([points, points + 500])), back, rtol=1e-14
        )
