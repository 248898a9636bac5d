"""Ordinary kinds of track whose truth is known. No animal here follows the model."""

import numpy as np
import pandas as pd
import pytest
from oracles.animals import EARTH, NOON, apart
from scipy.signal import lfilter

import truepath as tp
from truepath.tracks.sensors.stated import CLASS_SD


def table(hours, points, decimals=8, **columns):
    start = np.broadcast_arrays(-71.0, 44.0, 90 - np.angle(points, deg=True), np.abs(points))
    lon, lat, _ = EARTH.fwd(*start)
    time = NOON + pd.to_timedelta(np.round(hours * 3600), unit="s")
    return pd.DataFrame({"time": time, "lon": lon.round(decimals), "lat": lat.round(decimals), **columns})


def noise(rng, size, *memories):
    """Of unit SD on each axis, smoothed over each of these numbers of steps in turn."""
    found = rng.standard_normal(2 * size + 400).view(complex)
    for memory in memories:
        found = lfilter([1], [1, -np.exp(-1 / memory)], found)
    return found[200:] / np.sqrt(np.mean(np.abs(found[200:]) ** 2) / 2)


def judge(fixes, hours, path):
    """The share of the truth that the regions hold, and the distance over the true one, with its interval."""
    fit, truth = tp.fit(fixes), table(hours, path)
    found = fit.predict(at=truth[["time"]])
    metrics = fit.metrics(resolution=f"{(hours[1] - hours[0]) * 3600:.0f}s").iloc[0]
    ratios = metrics[["distance_low", "distance", "distance_high"]] / np.abs(np.diff(path)).sum()
    return np.mean(apart(found, truth) < found["major_95"]), *ratios


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_nightly_trips_of_one_fix_are_kept(rng):
    hours = np.arange(480.0)
    path = (hours % 24 == 11) * 4000 * noise(rng, 480)
    held, _, distance, _ = judge(table(hours, path + 8 * noise(rng, 480), sensor="gps"), hours, path)
    assert held > 0.9
    assert distance == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("together", [True, False])
def test_a_run_of_wild_fixes_is_not_believed(rng, together):
    hours, path = np.arange(300.0), 400 * noise(rng, 300, 3).cumsum()
    seen = path + 10 * noise(rng, 300)
    seen[140:144] += 4e5 * np.exp(1j * np.arange(4) * (not together))
    assert judge(table(hours, seen, sensor="gps"), hours, path)[2] == pytest.approx(1, abs=0.05)


def test_mirror_solutions_are_not_believed(rng):
    hours, path, grades = 2 * np.arange(300.0), 3000 * noise(rng, 300, 5).cumsum(), rng.integers(6, size=300)
    error = noise(rng, 300)
    seen = path + CLASS_SD[grades, 0] * error.real + 1j * CLASS_SD[grades, 1] * error.imag
    seen += (rng.random(300) < 0.08) * rng.uniform(3e5, 1.5e6, 300)
    held, _, distance, _ = judge(
        table(hours, seen, **{"class": np.array(list("321A0B"))[grades]}), hours, path
    )
    assert held > 0.88
    assert distance == pytest.approx(1, abs=0.15)


def test_a_tag_that_is_off_while_the_animal_sleeps_adds_no_distance(rng):
    hours = np.arange(0, 226.5, 0.5)
    path = 600 * noise(rng, len(hours), 12, 2)[((hours % 24 > 0) & (hours % 24 <= 10)).cumsum()]
    on = hours % 24 <= 10
    fixes = table(hours[on], path[on] + 8 * noise(rng, on.sum()), sensor="gps")
    assert judge(fixes, hours, path)[2] == pytest.approx(1, abs=0.08)


def test_rounded_coordinates_get_regions_that_hold_the_animal(rng):
    hours, path = np.arange(400.0), 700 * noise(rng, 400, 30, 3)
    held, low, _, high = judge(table(hours, path, decimals=2, sensor="gps"), hours, path)
    assert held > 0.9
    assert low < 1 < high


def test_fixes_every_second_share_their_error(rng):
    hours, path = np.arange(900) / 3600, 0.5 * noise(rng, 900, 60).cumsum()
    assert judge(table(hours, path + 4 * noise(rng, 900, 90), sensor="gps"), hours, path)[0] > 0.9


def test_a_poor_gps_under_canopy_is_not_taken_for_travel(rng):
    hours, path = np.arange(500) / 6, 250 * noise(rng, 500, 40, 4)
    held, low, distance, _ = judge(table(hours, path + 40 * noise(rng, 500), sensor="gps"), hours, path)
    assert held > 0.9
    assert low < 1.05
    assert distance < 1.35


def test_light_level_latitudes_near_an_equinox_are_not_travel(rng):
    hours = 24 * np.arange(150.0)
    path, error = 6e4j * np.clip(np.arange(150) - 80, 0, 25), noise(rng, 150)
    seen = path + 6e4 * error.real + 9e4j * error.imag * (1 + 7 * np.exp(-(((hours / 24 - 19) / 10) ** 2)))
    held, _, distance, _ = judge(table(hours, seen, sensor="light"), hours, path)
    assert held > 0.88
    assert distance < 0.15 * np.abs(np.diff(seen)).sum() / 1.5e6


def test_gps_fixes_among_argos_ones_keep_their_own_precision(rng):
    hours, path, gps = np.arange(300.0), 1000 * noise(rng, 300, 3).cumsum(), np.arange(300) % 10 == 5
    seen = path + np.where(gps, 10, 800) * noise(rng, 300)
    fixes = table(hours, seen, sensor=np.where(gps, "gps", "argos"), **{"class": np.where(gps, "", "1")})
    among, alone = tp.fit(fixes).predict()[gps], tp.fit(fixes[gps]).predict()
    assert among["major_95"].median() < min(1.2 * alone["major_95"].median(), 80)


def test_a_still_tag_whose_gps_errs_by_40_metres_goes_nowhere(rng):
    hours = np.arange(300.0)
    fit = tp.fit(table(hours, 40 * noise(rng, 300), sensor="gps"))
    assert fit.metrics(resolution="1h")["speed"].item() < 20
    assert "never moves" in fit.animals["message"].item()


def test_a_carry_from_the_laboratory_adds_no_more_than_its_length(rng):
    hours, path = np.append(np.arange(24.0), 744 + np.arange(400.0)), 300 * noise(rng, 424, 20, 2)
    path[:24] = 2e5
    fit = tp.fit(table(hours, path + 10 * noise(rng, 424), sensor="gps"))
    assert fit.metrics(resolution="1h")["distance"].item() < 1.02 * np.abs(np.diff(path)).sum()
    assert fit.animals["message"].item()


def test_the_distance_and_its_interval_barely_depend_on_the_seed(rng):
    hours = rng.exponential(1.5, 500).cumsum()
    path = (np.sin(hours / 5) > 0.3) * 6000 * noise(rng, 500, 4)
    fit = tp.fit(table(hours, path + 900 * noise(rng, 500), **{"class": rng.choice(list("1AB"), 500)}))
    found = pd.concat(fit.metrics(seed=seed) for seed in range(4))[
        ["distance_low", "distance", "distance_high"]
    ]
    assert (found.max() / found.min() < 1.05).all()


@pytest.mark.parametrize("seed", range(3))
def test_a_bird_that_circles_between_glides_is_not_taken_for_a_poor_gps(seed):
    seconds = np.arange(0, 7200, 5.0)
    path = 3 * seconds + 40 * np.exp(2j * np.pi * seconds / 25) * (seconds % 900 < 400)
    seen = path + 3 * noise(np.random.default_rng(seed), len(path))
    held, _, distance, _ = judge(table(seconds / 3600, seen, sensor="gps"), seconds / 3600, path)
    assert held > 0.95
    assert distance == pytest.approx(1, abs=0.05)


def test_regions_hold_an_animal_that_starts_and_stops_between_fixes(rng):
    hours = np.arange(0, 240, 1 / 12)
    path = 3000 * np.tanh(3 * np.sin(2 * np.pi * hours / 12.42)) + 150 * noise(rng, len(hours), 24, 4)
    fit = tp.fit(table(hours[::8], path[::8] + 10 * noise(rng, len(hours) // 8), sensor="gps"))
    truth = table(hours[4:-8:8], path[4:-8:8])
    found = fit.predict(at=truth[["time"]])
    assert np.mean(apart(found, truth) < found["major_95"]) > 0.93
