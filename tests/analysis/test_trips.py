import numpy as np
import pandas as pd
import pytest
from made_up import read_table
from oracles.animals import wander
from travellers import EARTH, ORIGIN, absences, argos, forager, gps, hours_of

import truepath as tp
from truepath.analysis import fine_draws
from truepath.errors import InputError

BEARINGS = [0, 90, 225]


@pytest.fixture(scope="module")
def walk():
    return forager(np.random.default_rng(0), BEARINGS)


@pytest.fixture(scope="module")
def fit(walk):
    return tp.fit(gps(walk, np.random.default_rng(1)))


def off_home(table, origin=ORIGIN):
    return max(EARTH.inv(*origin, *home)[2] for home in table[["home_lon", "home_lat"]].to_numpy())


def test_trips_north_east_and_south_west_are_those_of_the_true_path(walk, fit):
    trips, away = fit.trips(ORIGIN, "2km"), abs(walk.place)
    true = np.array(absences(away, 2000, 4000))
    assert abs((trips["bearing"] - BEARINGS + 180) % 360 - 180).max() < 4
    for name, times in zip(("start", "end"), walk.hours[true.T], strict=True):
        np.testing.assert_allclose(hours_of(trips[name]), times, atol=0.25)
        assert (trips[f"{name}_low"] < trips[f"{name}_high"]).all()
    np.testing.assert_allclose(trips["farthest"], [away[a:b].max() for a, b in true], rtol=0.02)
    np.testing.assert_allclose(
        trips["distance"], [abs(np.diff(walk.place[a - 30 : b + 30 : 30])).sum() for a, b in true], rtol=0.04
    )
    assert trips["complete"].all()
    assert (trips["chance"] == 1).all()
    counts = fit.count_trips(ORIGIN, 2000).iloc[0]
    assert list(counts[["trips", "trips_low", "trips_high", "radius", "reach"]]) == [3, 3, 3, 2000, 4000]
    assert counts["share_at_home"] == pytest.approx(np.mean(away < 2000), abs=0.01)


@pytest.mark.parametrize("origin", [(179.99, -50), (0, 89.95)])
def test_the_home_is_found_anywhere_on_earth(walk, origin):
    trips = tp.fit(gps(walk, np.random.default_rng(1), origin=origin), "ctcrw").trips()
    assert len(trips) == 3
    assert off_home(trips, origin) < 50


@pytest.mark.parametrize("seed", range(3))
def test_a_burrow_nester_with_no_fix_at_the_nest_makes_three_trips(seed):
    rng = np.random.default_rng(seed)
    walk = forager(rng, BEARINGS, 60_000, 20_000, rest=24, feed=14)
    fit = tp.fit(gps(walk, rng, keep=lambda hours: abs(walk.at(hours)) > 1))
    trips, counts = fit.trips(), fit.count_trips().iloc[0]
    assert len(trips) == 3
    assert counts["trips_low"] <= 3 <= counts["trips_high"]
    assert off_home(trips) < 10_000
    true = [abs(np.diff(walk.place[a:b:30])).sum() for a, b in absences(abs(walk.place), 1, 1)]
    # A trip is measured from the radius, which is wide about a nest that no fix shows.
    np.testing.assert_allclose(trips["distance"] + trips["radius"], true, rtol=0.15)


def test_argos_error_makes_no_trips_of_its_own():
    rng = np.random.default_rng(3)
    fit = tp.fit(argos(forager(rng, range(0, 360, 60)), rng, 0.5))
    counts = fit.count_trips(reach="10km").iloc[0]
    assert counts["trips_low"] <= 6 <= counts["trips_high"] <= 9
    assert len(fit.trips(reach="10km")) == 6


def test_a_trip_that_the_track_or_a_gap_cuts_is_not_complete(walk):
    fixes, (first, _, last) = (
        gps(walk, np.random.default_rng(1)),
        np.mean(absences(abs(walk.place), 1, 1), axis=1) / 60,
    )
    fixes.loc[hours_of(fixes["time"]) > last, "time"] += pd.Timedelta(days=30)
    fit = tp.fit(fixes[hours_of(fixes["time"]) > first], "ctcrw")
    assert list(fit.trips(ORIGIN, "2km")["complete"]) == [False, True, False, False]
    assert fit.count_trips(ORIGIN, "2km")["complete_trips"].item() == 1


def test_a_colony_has_one_home_though_a_bird_sits_longer_elsewhere(run_fit):
    rng = np.random.default_rng(4)
    walks = [forager(rng, BEARINGS), forager(rng, [45, 300]), forager(rng, [150], rest=2, feed=60)]
    fixes = pd.concat(gps(walk, rng, name=name) for walk, name in zip(walks, "abc", strict=True))
    run_fit(fixes, "--home", "colony", "--radius", "3km", "--model", "ctcrw", "--no-report")
    animals = read_table("out/animals.csv")
    assert list(animals["trips"]) == [3, 2, 1]
    assert off_home(animals) < 50
    assert list(read_table("out/trips.csv")["id"]) == list("aaabbc")


def test_an_animal_that_never_leaves_has_no_rows(fit):
    assert fit.trips(radius="100km").empty
    assert list(fit.count_trips(radius="100km").iloc[0][["trips_high", "share_at_home"]]) == [0, 1]


def test_draws_in_several_batches_give_the_same_trips(fit, monkeypatch):
    whole = fit.trips()
    monkeypatch.setattr(fine_draws, "_POINTS_KEPT", 5000)
    np.testing.assert_allclose(fit.trips()["distance"], whole["distance"], rtol=0.03)


def test_a_planar_track_keeps_its_own_units():
    fixes = wander()
    trips = tp.fit(fixes, "ctcrw").trips(fixes[["x", "y"]].iloc[0], radius=20)
    assert trips["farthest"].max() == pytest.approx(
        np.hypot(*(fixes[["x", "y"]] - fixes.iloc[0][["x", "y"]]).T.to_numpy()).max(), abs=6
    )
    assert trips["start"].dtype == float


@pytest.mark.parametrize("home", ["10,41", " 10.0, 41.0 ", "10 41", "10,0; 41,0", "(10, 41)", ["10", 41]])
def test_a_home_is_read_as_people_type_it(fit, home):
    assert off_home(fit.count_trips(home)) < 0.01


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"home": (41, 10)}, "Longitude comes first"),
        ({"home": (500_000, 4_500_000)}, "not a longitude"),
        ({"home": "nest"}, "is not a home"),
        ({"radius": "2 days"}, "is not a length"),
        ({"radius": "2km", "reach": "1km"}, "cannot be less"),
    ],
)
def test_a_mistake_is_named(fit, options, message):
    with pytest.raises(InputError, match=message):
        fit.trips(**options)
