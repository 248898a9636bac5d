"""What the default model does with the tracks on which other tools fail."""

import numpy as np
import pandas as pd
import pytest
from pyproj import Geod

import truepath as tp

GEOD = Geod(ellps="WGS84")
START = pd.Timestamp("2024-03-01", tz="UTC")


def on_earth(hours, points, **columns):
    lon, lat, _ = GEOD.fwd(
        np.full(len(hours), 10.0), np.full(len(hours), 55.0), 90 - np.angle(points, deg=True), np.abs(points)
    )
    time = START + pd.to_timedelta(np.round(np.asarray(hours) * 3600), unit="s")
    return pd.DataFrame({"id": "a", "time": time, "lon": lon, "lat": lat, **columns})


def metres(table, other):
    return GEOD.inv(*(each[axis].to_numpy() for each in (table, other) for axis in ("lon", "lat")))[2]


def noise(rng, size, sd=1.0):
    return sd * (rng.standard_normal(size) + 1j * rng.standard_normal(size))


def wander(rng, size, step=500.0, memory=0.7):
    velocity = noise(rng, size, step * np.sqrt(1 - memory**2))
    for i in range(1, size):
        velocity[i] += memory * velocity[i - 1]
    return velocity.cumsum()


SENSORS = {"gps": (10.0, {"sensor": "gps"}), "argos": (400.0, {"class": "2"}), "unknown": (50.0, {})}


@pytest.mark.parametrize("sensor", SENSORS)
@pytest.mark.parametrize("wild", [[0], [-1], [0, 1], [-2, -1], [60], [60, 61]])
def test_fixes_200_km_off_are_ignored_and_their_neighbours_kept(sensor, wild):
    rng, (sd, columns) = np.random.default_rng(1), SENSORS[sensor]
    hours, path = np.arange(120.0), wander(rng, 120)
    fixes = path + noise(rng, 120, sd)
    fixes[wild] += 200_000j
    fit = tp.fit(on_earth(hours, fixes, **columns))
    missed, weights = metres(fit.predict(), on_earth(hours, path)), fit.tracks["a"].weights()
    assert missed[wild].max() < 5000
    assert np.delete(missed, wild).max() < 7 * sd
    assert weights[wild].max() < 0.05
    assert np.median(weights) > 0.5


def test_a_tag_carried_from_the_laboratory_is_followed_in_both_places():
    rng, hours = np.random.default_rng(2), np.arange(1500.0)
    path = np.where(hours < 20, -2e6, wander(rng, 1500, 100.0))
    fit = tp.fit(on_earth(hours, path + noise(rng, 1500, 10), sensor="gps"))
    assert metres(fit.predict(), on_earth(hours, path)).max() < 100


def test_a_fast_approach_then_silence_makes_no_loop():
    """The animal might have gone on for some hours, and how many varies with the track."""
    hours, overshoots = np.append(np.arange(60.0), 131 + np.arange(40.0)), []
    for rng in map(np.random.default_rng, range(15)):
        approach = 5000 * (np.arange(60) - 59) + wander(rng, 60, 200.0)
        path = np.append(approach, approach[-1] + 1000j + wander(rng, 40, 200.0))
        fit = tp.fit(on_earth(hours, path + noise(rng, 100, 10), sensor="gps"))
        silent = on_earth(np.arange(60.0, 131), np.full(71, path[59]))
        found = fit.predict(at=silent[["time"]])
        overshoots.append(metres(found, silent).max())
        assert found["major_95"][35] > 1.5 * found["major_95"][0]
    assert np.median(overshoots) < 15_000


def test_a_year_of_silence_and_nights_off_leave_the_days_unharmed():
    rng, hours = np.random.default_rng(4), np.arange(0, 480, 0.5)
    path = wander(rng, len(hours), 200.0)
    day = hours % 24 < 12
    fixes = (path + noise(rng, len(hours), 30))[day]
    hours = np.where(hours < 240, hours, hours + 8760)[day]
    fit = tp.fit(on_earth(hours, fixes, sensor="gps"))
    assert metres(fit.predict(), on_earth(hours, path[day])).mean() < 45
    assert set(fit.predict(step="1h")["segment"]) == {1, 2}


@pytest.mark.parametrize("sd", [0.0, 10.0])
def test_a_tag_that_never_moves_has_no_speed(sd):
    rng, hours = np.random.default_rng(5), np.arange(300.0)
    fit = tp.fit(on_earth(hours, noise(rng, 300, sd), sensor="gps"))
    assert metres(fit.predict(), on_earth(hours, 0j * hours)).mean() < 0.01 + sd / 4
    assert np.isfinite(fit.parameters[["estimate", "low", "high"]].to_numpy()).all()
    assert np.abs(np.diff(fit.tracks["a"].draw(hours, 10, rng))).mean() < 0.05 + sd / 2.5


@pytest.mark.parametrize(("reach", "sensor"), [(90.0, "gps"), (40e3, "argos"), (900.0, None)])
def test_moves_about_a_home_are_not_taken_for_error(reach, sensor):
    rng, hours = np.random.default_rng(11), 6 * np.arange(200.0)
    truth = on_earth(hours, noise(rng, 200, reach))
    fit = tp.fit(truth[::2], sensor=sensor)
    found = fit.predict(at=truth[["time"]])
    missed = metres(found, truth)
    assert missed[::2].mean() < reach / 5
    assert (missed < found["major_95"])[1::2].mean() > 0.85


@pytest.mark.parametrize("sensor", ["gps", None])
def test_trips_that_hold_one_fix_each_are_kept_and_a_wild_fix_is_not(sensor):
    rng, hours = np.random.default_rng(13), 6 * np.arange(120.0)
    away = (rng.random(120) < 0.2) * rng.uniform(1e4, 3e4, 120) * np.exp(2j * np.pi * rng.random(120))
    seen = away + noise(rng, 120, 8)
    seen[50] += 2e6
    missed = metres(tp.fit(on_earth(hours, seen), sensor=sensor).predict(), on_earth(hours, away))
    assert np.delete(missed, 50).max() < 200
    assert missed[50] < 5e4


def test_many_outliers_are_counted_in_the_message():
    rng, hours = np.random.default_rng(14), np.arange(200.0)
    seen = wander(rng, 200) + noise(rng, 200, 10) + 2e5 * (hours % 25 == 12)
    assert (
        "8 fixes were taken for outliers" in tp.fit(on_earth(hours, seen), sensor="gps").animals["message"][0]
    )


def test_a_poor_gps_on_a_travelling_animal_keeps_its_error():
    hours, found = np.arange(600.0), []
    for rng in map(np.random.default_rng, range(10, 15)):
        fixes = on_earth(hours, wander(rng, 600, 500, 0.99) + noise(rng, 600, 50), sensor="gps")
        found.append(tp.fit(fixes).parameters.set_index("parameter")["estimate"]["tau"])
    assert np.median(found) == pytest.approx(50, rel=0.25)


def test_a_shed_tag_does_not_harm_the_track_before_it():
    rng, hours = np.random.default_rng(6), np.arange(1200.0)
    path = wander(rng, 1200)
    path[400:] = path[400]
    fixes = on_earth(hours, path + noise(rng, 1200, 10), sensor="gps")
    hidden = (hours % 5 == 2) & (hours < 400)
    truth = on_earth(hours[hidden], path[hidden])
    whole, alive = tp.fit(fixes[~hidden]), tp.fit(fixes[~hidden & (hours < 400)])
    missed = [metres(fit.predict(at=truth[["time"]]), truth).mean() for fit in (whole, alive)]
    assert missed[0] < 1.05 * missed[1]
    assert "stopped moving on 2024-03-17" in whole.animals["message"][0]


def test_eighteen_fixes_in_150_days_give_wide_finite_regions():
    rng = np.random.default_rng(7)
    hours = np.sort(rng.uniform(0, 3600, 18))
    fit = tp.fit(on_earth(hours, noise(rng, 18, 20_000).cumsum(), **{"class": rng.choice(list("1AB"), 18)}))
    found = fit.predict(step="1d")
    assert np.isfinite(found.select_dtypes(float).to_numpy()).all()
    assert found["major_95"].median() > 10_000
    assert "only 18 fixes" in fit.animals["message"][0]


@pytest.fixture(scope="module")
def planar():
    rng = np.random.default_rng(8)
    points = wander(rng, 400) + noise(rng, 400, 300)
    return pd.DataFrame({"time": rng.exponential(1, 400).cumsum(), "x": points.real, "y": points.imag})


def test_other_times_and_other_runs_change_nothing(planar):
    fine, coarse = (
        tp.fit(planar).predict(step=0.125),
        tp.fit(planar.sample(frac=1, random_state=0)).predict(step=24),
    )
    columns = ["x", "y", "major_95"]
    np.testing.assert_allclose(coarse[["time"]].merge(fine)[columns], coarse[columns], rtol=1e-6, atol=1e-3)


def test_other_units_give_the_same_answer(planar):
    found, scaled = tp.fit(planar).predict(), tp.fit(planar * [3600, 1e-3, 1e-3]).predict()
    off = np.hypot(found["x"] - 1e3 * scaled["x"], found["y"] - 1e3 * scaled["y"])
    assert (off < 0.01 * found["major_95"]).mean() > 0.95


def test_one_axis_finds_the_error_and_covers_the_truth():
    rng = np.random.default_rng(9)
    path = wander(rng, 1500).real
    fit = tp.fit(pd.DataFrame({"time": np.arange(1500.0), "x": path + 600 * rng.standard_normal(1500)}))
    found = fit.predict()
    assert fit.parameters.set_index("parameter")["estimate"]["tau"] == pytest.approx(600, rel=0.12)
    assert 0.92 < (np.abs(found["x"] - path) < found["major_95"]).mean() < 0.985


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"copying": 2}, "from 0 to 1"),
        ({"fixed": {"tau": 1}}, "does not apply to adaptive"),
        ({"model": "irw", "copying": 0}, "does not apply to irw"),
    ],
)
def test_options_that_do_not_fit_are_refused(planar, options, words):
    with pytest.raises(tp.InputError, match=words):
        tp.fit(planar, **options)
