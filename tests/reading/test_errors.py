"""Stated errors, in each source's unit."""

import numpy as np
import pandas as pd
import pytest

from truepath.errors import InputError
from truepath.outputs.formats import write_csv
from truepath.reading import read

DEGREE = 111_195
# Light-level fixes on the equator, where a degree is as long to the east as to the north.
LIGHT = pd.DataFrame(
    {
        "date": pd.date_range("2021-03-14", periods=30, freq="12h"),
        "lc": "GL",
        "lon": np.linspace(2, 4, 30),
        "lat": np.random.default_rng(1).normal(0, 0.5, 30),
    }
)


def with_sds(value, east="x.sd", north="y.sd", track=LIGHT):
    return track.assign(**{east: value, north: value})


@pytest.mark.parametrize(
    ("fixes", "options", "metres"),
    [
        (with_sds(0.5), {}, DEGREE / 2),
        (with_sds(50_000), {}, 50_000),
        (with_sds(50), {"sd_unit": "km"}, 50_000),
        (with_sds(50), {"sd_unit": "m"}, 50),
        (with_sds(50, "x.sd (km)", "y.sd (km)"), {}, 50_000),
        (with_sds(50, "x.sd (km)", "y.sd (km)"), {"sd_unit": "km"}, 50_000),
        (with_sds(50).assign(lc="G"), {}, 50),
        (with_sds(900, "calculated", "y.sd").assign(lc="G"), {"sd_east": "calculated"}, 900),
        (
            with_sds(0.5, "lonerr", "laterr", with_sds([DEGREE / 2, None] * 15, "sd_east", "sd_north")),
            {},
            DEGREE / 2,
        ),
        (with_sds(0.5, "Lon.sd", "Lat.sd"), {"sd_east": "Lon.sd", "sd_north": "Lat.sd"}, DEGREE / 2),
        (with_sds(0.5, "u", "v"), {"sd_east": "u", "sd_north": "v", "sd_unit": "degrees"}, DEGREE / 2),
        (with_sds(900, "lon_error_m", "lat_error_m"), {}, 900),
        (with_sds(0.5, "sd_east", "sd_north"), {}, 0.5),
        (with_sds(5).assign(lon=5e5, lat=np.arange(30.0)), {"crs": 32631}, 5),
    ],
)
def test_the_unit_of_an_sd(fixes, options, metres):
    np.testing.assert_allclose(read(fixes, **options)[["sd_east", "sd_north"]], metres, rtol=1e-3)


@pytest.mark.parametrize(
    ("fixes", "doubt"),
    [
        (with_sds(80), "large for degrees"),
        (with_sds(5, "lonerr", "laterr", LIGHT.assign(lc="G", lat=LIGHT["lat"] / 100)), "large for degrees"),
        (with_sds(0.5, "sd_x", "sd_y"), "small for metres"),
        (with_sds(0.0001).assign(lc="G"), "small for metres"),
    ],
)
def test_it_asks_where_the_track_belies_the_convention(fixes, doubt):
    with pytest.raises(InputError, match=rf"row 1: .* too {doubt}.*--sd-unit"):
        read(fixes)


@pytest.mark.parametrize(
    "columns",
    [
        {"ln.sd.x": np.log(30), "ln.sd.y": np.log(10), "error.corr": -0.6},
        {"atlas:varx": 900, "atlas:vary": 100, "atlas:varxy": -180},
    ],
    ids=["crawl", "ATLAS"],
)
def test_a_covariance_becomes_an_ellipse_that_is_not_argoss(columns, tmp_path):
    write_csv(read(LIGHT.drop(columns="lc").assign(**columns)), tmp_path / "fixes.csv")
    fix = read(tmp_path / "fixes.csv").iloc[0]
    angle = np.radians(fix["orientation"])
    axes = np.array([[np.sin(angle), np.cos(angle)], [np.cos(angle), -np.sin(angle)]])
    covariance = axes @ np.diag([fix["semi_major"] ** 2, fix["semi_minor"] ** 2]) @ axes.T / 2
    np.testing.assert_allclose(covariance, [[900, -180], [-180, 100]])
    assert fix["sensor"] != "argos"


def test_each_tag_of_a_study_keeps_the_accuracy_column_that_it_fills():
    stated = {"eobs:horizontal-accuracy-estimate": [4, None], "location-error-numerical": [None, 20]}
    fixes = read(LIGHT[:2].assign(lc="G", **stated))
    np.testing.assert_allclose(fixes["sd_east"] * 2**0.5, [4, 20])
