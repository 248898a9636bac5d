import numpy as np
import pandas as pd
import pytest

import truepath as tp
from truepath.analysis.stillness import still_from
from truepath.simulation import observe, simulate
from truepath.tracks import animals_of, lay_out


def fixes_of(moving, error=8.0, seed=0, **columns):
    """Hourly fixes of an animal that moves in the hours when `moving` is set."""
    rng, size = np.random.default_rng(seed), len(moving)
    path = simulate("ctcrw", {"beta": 0.2, "sigma": 1000}, np.arange(size + 1.0), rng).points
    points = np.cumsum(np.diff(path) * moving) + error * (rng.normal(size=size) + 1j * rng.normal(size=size))
    time = pd.date_range("2024-01-01 12:00", periods=size, freq="h", tz="UTC")
    return pd.DataFrame({"time": time, "lon": points.real / 111e3, "lat": points.imag / 111e3, **columns})


def days(*spells):
    """Spells of moving and of rest, in turn."""
    return np.repeat(np.arange(len(spells)) % 2 == 0, 24 * np.array(spells))


def message(fixes, model="ctcrw"):
    return tp.fit(fixes, model).animals["message"][0]


@pytest.mark.parametrize("model", ["adaptive", "ctcrw"])
@pytest.mark.parametrize(("moved", "is_leap"), [(slice(30, None), True), (slice(30, 33), False)])
def test_a_carried_tag_is_given_its_date_and_an_outing_is_not(model, moved, is_leap):
    fixes = fixes_of(days(4), sensor="gps")
    fixes.iloc[moved, 1] += 4
    assert ("leaps on 2024-01-02" in message(fixes, model)) == is_leap


def test_a_fix_with_the_wrong_year_is_pointed_out():
    fixes = fixes_of(days(4))
    fixes.loc[50, "time"] = pd.Timestamp("2080-01-06", tz="UTC")
    assert "its last fix, on 2080-01-06" in message(fixes)


def test_an_ordinary_track_has_no_message():
    assert message(fixes_of(days(20), 300.0, sd_east=300.0, sd_north=300.0)) == ""


@pytest.mark.parametrize(
    ("error", "columns"),
    [(8.0, {"sensor": "gps"}), (0.0, {}), (100.0, {}), (400.0, {"class": "2"})],
    ids=["gps", "one exact position", "unknown error", "argos"],
)
def test_a_tag_that_stops_for_good_is_given_its_date(error, columns):
    fixes = fixes_of(days(20, 10), error, **columns)
    fixes.loc[[600, 660, 719], "lon"] += 0.5
    assert "stopped moving on 2024-01-21" in message(fixes)


@pytest.mark.parametrize("moving", [days(20, 1), days(5, 6, 5, 4, 5, 9), days(10, 10, 1)])
def test_a_rest_of_the_usual_length_is_not_a_stop(moving):
    assert "stopped" not in message(fixes_of(moving, sensor="gps"))


def test_settling_in_a_small_range_after_a_migration_is_not_a_stop():
    fixes = fixes_of(days(10, 30), sensor="gps")
    fixes.loc[240:, ["lon", "lat"]] += np.random.default_rng(1).normal(0, 0.003, (720, 2))
    assert "stopped" not in message(fixes)


def test_no_living_animal_of_the_benchmark_is_said_to_have_stopped(shared):
    fixes = tp.read(sorted((shared / "tracks" / "benchmark").glob("[ag]*/*.fixes.csv")))
    assert [each.id for each in animals_of(fixes) if still_from(lay_out(each)) is not None] == []


def test_a_tag_that_never_moves_is_said_to_and_has_almost_no_speed():
    animal = tp.fit(fixes_of(days(0, 10), sensor="gps"), "ctcrw").animals.iloc[0]
    assert "never moves" in animal["message"]
    assert animal["speed"] < 0.3 * animal["speed_raw"]


def test_few_fixes_and_an_unknown_error_are_mentioned():
    said = message(fixes_of(days(3))[::4])
    assert "only 18 fixes" in said
    assert "one error scale was estimated" in said


def test_an_error_too_small_to_show_is_said_to_be_inseparable_from_movement():
    assert "told apart" in message(fixes_of(days(10), 1.0, sensor="gps"))
    assert "told apart" not in message(fixes_of(days(10), 1000.0, sensor="gps"))


def test_a_parameter_on_its_boundary_is_named():
    rng = np.random.default_rng(0)
    zigzag = observe(simulate("brownian", {"sigma": 1}, np.arange(300.0), rng), rng, 3.0).table()
    said = tp.fit(zigzag, "crw", fixed={"tau": 0.1}).animals["message"][0]
    assert "gamma is on its lower boundary" in said


def test_wild_fixes_under_a_gaussian_model_are_mentioned():
    fixes = fixes_of(days(20), 300.0, sd_east=300.0, sd_north=300.0)
    fixes.loc[[100, 300], "lon"] += 1
    assert "wild fixes" in message(fixes)


def test_an_error_that_was_held_is_not_said_to_be_estimated():
    fixes = pd.DataFrame({"time": np.arange(40.0), "x": np.random.default_rng(0).normal(size=40).cumsum()})
    free, held = (tp.fit(fixes, "brownian", fixed=fixed).animals["message"] for fixed in (None, {"tau": 1}))
    assert "was estimated" in free[0]
    assert "was estimated" not in held[0]
