"""Each sensor's convention, from the columns of a table to the covariance that the filter sees."""

import numpy as np
import pandas as pd
import pytest
from oracles.animals import on_earth, wander

import truepath as tp
from truepath.models import MODELS

FIXES = on_earth(wander(60), metres=30)
EVERY_OTHER = np.arange(len(FIXES)) % 2 == 0
ELLIPSE = {"semi_major": 900.0, "semi_minor": 100.0, "orientation": 30.0}


def fitted(fixes, model="ctcrw"):
    (track,) = tp.fit(fixes, model=model).tracks.values()
    return track


def covariances(**columns):
    """Var(east), the covariance and var(north) of each fix, at tau = 1."""
    return fitted(FIXES.assign(**columns)).space.measurements.table[2:5].T


def test_an_argos_ellipse_is_root_two_sds_clockwise_from_north():
    sin, cos = 0.5, 0.75**0.5
    expected = np.array(
        [900**2 * sin**2 + 100**2 * cos**2, (900**2 - 100**2) * sin * cos, 900**2 * cos**2 + 100**2 * sin**2]
    )
    np.testing.assert_allclose(covariances(**ELLIPSE, **{"class": "B"}), [expected / 2] * 60, rtol=2e-3)


@pytest.mark.parametrize(
    ("columns", "east", "north"),
    [
        ({"class": "3"}, 295, 157),
        ({"class": "A"}, 1244, 762),
        ({"class": "0"}, 3308, 2271),
        ({"class": "B"}, 7214, 4596),
        ({"sensor": "gps", "hdop": 2.0}, 200**0.5, 200**0.5),
        ({"sensor": "fastloc", "satellites": 4}, 29, 29),
        ({"sensor": "fastloc", "satellites": 12}, 9, 9),
        ({"sd_east": 5.0, "sd_north": 40.0}, 5, 40),
        ({"sd_east": 5.0, "sd_north": np.nan}, 5, 5),
    ],
)
def test_stated_sds(columns, east, north):
    np.testing.assert_allclose(covariances(**columns)[:, [0, 2]], [[east**2, north**2]] * 60, rtol=1e-3)


@pytest.mark.parametrize("axis", ELLIPSE)
@pytest.mark.parametrize("spoilt", [np.nan, np.inf, 0.0])
def test_a_spoilt_ellipse_falls_back_on_its_class(axis, spoilt):
    found = covariances(**ELLIPSE | {"class": "1", axis: np.where(EVERY_OTHER, spoilt, ELLIPSE[axis])})
    due_north = axis == "orientation" and spoilt == 0
    expected = [100**2 / 2, 900**2 / 2] if due_north else [1021**2, 494**2]
    np.testing.assert_allclose(found[EVERY_OTHER][:, [0, 2]], [expected] * 30, rtol=1e-3)


def test_a_fix_that_states_nothing_is_among_the_worse_of_its_kind():
    found = covariances(sensor="gps", hdop=np.append(np.nan, np.linspace(1, 5, 59)))[:, 0]
    assert np.median(found) < found[0] < found.max()


def mixed(argos, gps):
    return {
        name: np.where(EVERY_OTHER, argos.get(name, np.nan), gps.get(name, np.nan)) for name in argos | gps
    }


ARGOS_AND_GPS = {"class": np.where(EVERY_OTHER, "2", "G")}
KINDS = {
    "nothing stated": ({}, "m"),
    "GPS": ({"sensor": "gps"}, "m"),
    "GPS with HDOP": ({"sensor": "gps", "hdop": np.where(EVERY_OTHER, 1.0, 3.0)}, "1"),
    "GPS with HDOP of zero": ({"sensor": "gps", "hdop": 0.0}, "m"),
    "Argos that states nothing": ({"sensor": "argos"}, "m"),
    "classes": ({"class": np.where(EVERY_OTHER, "3", "B")}, None),
    "all class Z": ({"class": "Z"}, None),
    "ellipses": (ELLIPSE, None),
    "some ellipses blank": (mixed(ELLIPSE, {}) | {"sensor": "argos"}, None),
    "Argos and GPS": (ARGOS_AND_GPS, "m"),
    "ellipses and HDOP": (ARGOS_AND_GPS | mixed(ELLIPSE, {"hdop": 2.0}), "1"),
    "own SDs": ({"sd_east": np.linspace(30, 90, 60), "sd_north": 60.0}, None),
    "radio": ({"sensor": "vhf"}, "m"),
    "radio and sightings": ({"sensor": np.where(EVERY_OTHER, "vhf", "sighting")}, "m"),
    "ATLAS with its variances": ({"sensor": "atlas", "sd_east": 5.0, "sd_north": 5.0}, None),
    "light that states no error": ({"sensor": "light"}, None),
    "light": ({"sensor": "light", "sd_east": 5e4, "sd_north": 2e5}, None),
}


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("columns", "unit"), KINDS.values(), ids=KINDS)
def test_each_kind_fits_and_has_tau_only_if_a_row_informs_it(model, columns, unit):
    fit = tp.fit(FIXES.assign(**columns), model=model)
    assert fit.parameters.set_index("parameter")["unit"].get("tau") == unit
    for table in (fit.parameters, fit.predict(step="90min")):
        assert np.isfinite(table.select_dtypes("number")).all(axis=None)


def test_no_error_is_smaller_than_the_rounding_of_its_coordinates():
    rounded, floor = FIXES.round({"lon": 3, "lat": 3}), 111.195 / 12**0.5
    assert fitted(rounded.assign(sd_east=0.1, sd_north=0.1)).space.measurements.minor.min() > 0.999 * floor
    smooth = rounded.assign(
        lon=10.0,
        lat=(50 + np.arange(60) ** 2 / 1000).round(3),
        time=FIXES["time"][0] + pd.to_timedelta(range(60), "h"),
    )
    assert fitted(smooth).values[-1] == pytest.approx(floor, rel=1e-3)


def test_one_gps_fix_among_argos_fixes_cannot_set_its_own_error():
    fixes = FIXES.assign(**{"class": np.where(np.arange(60) == 20, "G", "B")})
    fit = tp.fit(fixes, model="ctcrw")
    assert "tau" not in fit.parameters["parameter"].tolist()
    assert 5 < fit.predict()["sd_east"][20] < 15


@pytest.mark.parametrize("sensor", ["vhf", "other"])
@pytest.mark.parametrize("sd", [150, 3000])
@pytest.mark.parametrize("theirs", [np.arange(300) % 3 == 0, np.arange(300) >= 200], ids=["among", "after"])
def test_a_second_sensor_gets_an_error_of_its_own(sensor, sd, theirs):
    rng = np.random.default_rng(1)
    path = rng.normal(0, 40, (2, 300)).cumsum(axis=1)
    x, y = path + rng.normal(0, np.where(theirs, sd, 5), (2, 300))
    fixes = pd.DataFrame(
        {"time": np.arange(300.0), "x": x, "y": y, "sensor": np.where(theirs, sensor, "gps")}
    )
    fit = tp.fit(fixes, model="brownian")
    (track,) = fit.tracks.values()
    stated = track.space.measurements
    assert not stated.scaled[theirs].any()
    np.testing.assert_allclose([stated.major[theirs], stated.minor[theirs]], sd, rtol=0.3)
    assert track.values[-1] < 30  # GPS's own error is not inflated to cover the others.
