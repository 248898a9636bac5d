import numpy as np
import pandas as pd
import pytest
from pyproj import Geod

import truepath as tp
from benchmarks import metrics as benchmark
from truepath.analysis import movement
from truepath.analysis.resolution import Scales
from truepath.simulation import observe, simulate
from truepath.threads import using_threads

WGS84 = Geod(ellps="WGS84")
START = pd.Timestamp("2024-03-01 07:20", tz="UTC")


def walker(hours, name="a", beta=0.3, seed=0):
    rng = np.random.default_rng(seed)
    truth = simulate("ctcrw", {"beta": beta, "sigma": 300 * beta**0.5}, np.asarray(hours, float), rng)
    points = observe(truth, rng, 5.0).points
    time = START + pd.to_timedelta(hours, "h")
    return pd.DataFrame({"id": name, "time": time, "lon": points.real / 111e3, "lat": points.imag / 111e3})


def test_the_crw_design_is_measured_without_bias_where_the_fixes_and_the_mean_are_not():
    found = benchmark.crw(seeds=60, draws=30)
    assert (found["draws_bias"].abs() < 0.025).all()
    assert (found["coverage"] > 0.86).all()
    assert (found[["raw_bias", "smoothed_bias"]].abs() > 0.1).all(axis=None)


def test_speed_and_persistence_recover_a_switching_animals_states():
    found = benchmark.switching(seeds=2, errors=[100.0]).iloc[0]
    assert found[["moving_over_rest", "travel_over_search", "travel_over_rest"]].min() > 0.93
    assert found["states_right"] > 0.85


def test_draws_come_closest_to_the_distance_by_gps(shared):
    names = ["green_turtle_205544", "harbour_seal_2016_3022", "pelican", "spotted_seal_2018_1002"]
    assert benchmark.argos_errors(benchmark.argos(names=names))["mean_size"].idxmin() == "draws"


@pytest.mark.parametrize("latitude", [-55, 80])
def test_displacement_follows_the_earth_on_a_trip_round_the_pole(latitude):
    lon = np.linspace(0, 360, 721)
    lat = latitude + np.random.default_rng(0).normal(0, 1e-4, len(lon))
    time = START + pd.to_timedelta(np.arange(len(lon)), "h")
    fit = tp.fit(
        pd.DataFrame({"time": time, "lon": lon, "lat": lat, "sd_east": 10.0, "sd_north": 10.0}), "irw"
    )
    whole, days = fit.metrics().iloc[0], fit.metrics("1d")
    across = WGS84.inv(0, latitude, 180, latitude)[2]
    for kind in ("", "_raw"):
        assert whole[f"distance{kind}"] == pytest.approx(WGS84.line_length(lon, lat), rel=1e-3)
        assert whole[f"greatest_displacement{kind}"] == pytest.approx(across, rel=1e-4)
        assert whole[f"net_displacement{kind}"] < 100
        np.testing.assert_allclose(
            days[f"net_displacement{kind}"][1:-1], WGS84.inv(0, latitude, 12, latitude)[2], rtol=1e-3
        )


def test_days_start_at_midnight_and_add_up_to_the_whole():
    fit = tp.fit(walker(np.sort(np.random.default_rng(1).uniform(0, 240, 300))), "ctcrw")
    whole, days = fit.metrics().iloc[0], fit.metrics("1d")
    assert list(days["start"]) == list(pd.date_range("2024-03-01", periods=11, tz="UTC"))
    for name in ("distance", "distance_raw", "hours_covered"):
        assert days[name].sum() == pytest.approx(whole[name])
    for name in movement.METRICS:
        assert days[name].between(days[f"{name}_low"], days[f"{name}_high"]).all()


def test_nothing_is_counted_inside_a_gap():
    fixes = walker(np.append(np.arange(100), 2000 + np.arange(100)))
    fit = tp.fit(fixes, "ctcrw")
    whole = fit.metrics().iloc[0]
    on_either_side = sum(WGS84.line_length(part.lon, part.lat) for part in (fixes[:100], fixes[100:]))
    assert whole["hours_covered"] == pytest.approx(198)
    assert whole["distance_raw"] == pytest.approx(on_either_side, rel=1e-3)
    assert whole["distance"] == pytest.approx(on_either_side, rel=0.02)
    assert len(fit.metrics("1d")) == 10
    at = pd.DataFrame({"time": START + pd.to_timedelta([-5, 0, 99, 1000, 2000], "h")})
    blank = fit.predict(at=at, speed=True)[["speed", "persistence"]].isna()
    assert blank.to_numpy().T.tolist() == [[True, False, False, True, False]] * 2


def test_results_depend_on_neither_the_times_asked_for_nor_the_other_animals():
    alone = tp.fit(walker(np.arange(200)), "ctcrw")
    both = tp.fit(pd.concat([walker(np.arange(200)), walker(np.arange(90), "b", seed=1)]), "ctcrw")
    pd.testing.assert_frame_equal(alone.metrics(), both.metrics()[:1])
    coarse, fine = (alone.predict(step, speed=True).set_index("time") for step in ("12h", "5min"))
    pd.testing.assert_frame_equal(coarse.loc[:, "speed":], fine.loc[coarse.index, "speed":])
    assert "speed" not in alone.predict()


def test_a_coarser_resolution_gives_a_shorter_path_and_is_written_beside_it():
    fixes = walker(np.arange(241))
    found = tp.fit(fixes, "ctcrw").metrics(resolution="6h").iloc[0]
    assert found["resolution"] == 6
    assert found["distance"] == pytest.approx(WGS84.line_length(fixes.lon[::6], fixes.lat[::6]), rel=0.05)
    assert found["distance"] < 0.9 * found["distance_raw"]


def test_draws_come_in_batches_of_bounded_size(monkeypatch):
    fit, sizes = tp.fit(walker(np.arange(100)), "ctcrw"), []
    expected, draw = fit.metrics()["distance"][0], fit.tracks["a"].draw
    monkeypatch.setattr(movement, "_POINTS_AT_ONCE", 3300)
    monkeypatch.setattr(fit.tracks["a"], "draw", lambda t, n, rng: sizes.append(n) or draw(t, n, rng))
    assert fit.metrics(draws=30)["distance"][0] == pytest.approx(expected, rel=0.01)
    assert sizes == [16, 14]


def test_fixes_that_miss_the_turns_give_steps_of_their_own_interval_and_nothing_finer():
    fit = tp.fit(walker(24 * np.arange(200), beta=2.0), "ctcrw")
    animal = fit.animals.iloc[0]
    assert "True speed cannot be estimated" in animal["message"]
    assert (animal["resolution"], animal["distance"] > 0) == (24, True)
    for resolution in ("2h", "1s"):
        with pytest.warns(UserWarning, match="1d apart are too sparse"):
            finer = fit.metrics(resolution=resolution).iloc[0]
        assert finer[["distance", "distance_high", "speed", "step_mean", "straightness"]].isna().all()
        assert finer["greatest_displacement"] == pytest.approx(finer["greatest_displacement_raw"], rel=0.2)


def test_a_smooth_path_can_be_measured_more_finely_than_its_fixes():
    fit = tp.fit(walker(np.arange(300)), "ctcrw")
    assert "speed" not in fit.animals["message"][0].lower()
    assert 1 < fit.metrics(resolution="5min")["distance"][0] / fit.metrics()["distance"][0] < 1.1


@pytest.mark.parametrize("hours", [[0, 1, 2], [0, 0, 1, 1, 2, 2], [0, 0.001, 5000], [0, 1, 2, 3, 4000]])
def test_the_shortest_tracks_have_figures(hours):
    fit = tp.fit(walker(hours), "ctcrw")
    assert np.isfinite(fit.animals[["distance", "distance_high", "net_displacement"]]).all(axis=None)
    assert fit.metrics("400d")["distance"].sum() == pytest.approx(fit.animals["distance"][0])


def test_a_gap_between_every_two_fixes_leaves_only_displacement():
    fit = tp.fit(walker(np.arange(20)), "ctcrw", gap="10min")
    animal = fit.animals.iloc[0]
    assert "stands alone" in animal["message"]
    assert (np.isnan(animal["distance"]), animal["net_displacement"] > 0) == (True, True)
    with pytest.warns(UserWarning, match="stands alone"):
        assert fit.metrics("1d").empty


def test_a_bayesian_fit_on_a_line_agrees_with_maximum_likelihood():
    rng = np.random.default_rng(4)
    truth = simulate("crw", {"gamma": 0.7, "sigma": 4}, np.arange(300.0), rng, axes=1)
    fixes = observe(truth, rng, 6.0).table()
    sampled, fitted = tp.sample(fixes, "crw", seed=1).metrics(), tp.fit(fixes, "crw").metrics()
    assert sampled["distance"][0] == pytest.approx(fitted["distance"][0], rel=0.03)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"window": "10min"}, "shorter than the resolution, 1h"),
        ({"draws": 2}, "10 to"),
        ({"resolution": 3}, "unit"),
    ],
)
def test_settings_that_make_no_sense_are_refused(settings, message):
    with pytest.raises(tp.InputError, match=message):
        tp.fit(walker(np.arange(50)), "ctcrw").metrics(**settings)


def test_displacement_follows_the_earth_where_short_steps_share_a_map():
    rng = np.random.default_rng(0)
    lon, lat = np.linspace(0, 60, 8000), 60 + 4 * np.sin(np.linspace(0, 9, 8000))
    lon[-2000:], lat = lon[-2001:-4001:-1], lat + rng.normal(0, 1e-3, len(lat))
    time = START + pd.to_timedelta(np.arange(len(lon)), "h")
    found = tp.fit(pd.DataFrame({"time": time, "lon": lon, "lat": lat}), "irw").metrics().iloc[0]
    away = WGS84.inv(np.full(len(lon), lon[0]), np.full(len(lon), lat[0]), lon, lat)[2]
    assert found["net_displacement_raw"] == pytest.approx(away[-1], abs=0.01)
    assert found["greatest_displacement_raw"] == pytest.approx(away.max(), abs=0.01)


@pytest.mark.parametrize("model", ["irw", "ou"])
def test_threads_change_no_metric_and_share_no_random_numbers(monkeypatch, model):
    monkeypatch.setattr("truepath.inference.state_space._STEPS_A_TASK", 100)
    fit, found = tp.fit(walker(np.arange(100)), model).tracks["a"], []
    for count in (1, 2):
        with using_threads(count):
            found.append(movement.movement_of(fit, Scales(0.5)).along.values)
    np.testing.assert_array_equal(*found)
    first, second = fit.space.draw(np.array([fit.values] * 2), fit.track.time, 2, np.random.default_rng(0))
    assert (first != second).all()
