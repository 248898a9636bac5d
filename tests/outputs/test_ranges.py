"""Ranges through the command, and as files that other programs read."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import rasterio
from oracles.animals import EARTH
from pyproj import Transformer
from residents import fitted, fixes_of, resident

import truepath as tp

HOURS = 8.0 * np.arange(200)


def ground_areas(frame):
    return np.array([EARTH.geometry_area_perimeter(shape.segmentize(0.05))[0] for shape in frame.geometry])


@pytest.mark.parametrize(("lon", "lat"), [(10, 50), (179.995, -16), (30, 89.995)])
@pytest.mark.parametrize("suffix", ["gpkg", "geojson"])
def test_exported_contours_have_the_tables_areas_and_hold_what_their_levels_say(tmp_path, suffix, lon, lat):
    ring = 3000 * np.exp(0.7j * HOURS) + resident(HOURS, sigma=200)
    fixes = fixes_of(HOURS, ring, lon=lon, lat=lat)
    ranges = fitted(fixes).home_ranges()
    ranges.export(tmp_path / f"ranges.{suffix}")
    frame = gpd.read_file(tmp_path / f"ranges.{suffix}")
    assert frame.is_valid.all()
    np.testing.assert_allclose(frame["area"], ranges.table["area"])
    np.testing.assert_allclose(ground_areas(frame), ranges.table["area"], rtol=0.01)
    points, levels = gpd.points_from_xy(fixes["lon"], fixes["lat"]), ranges.at(fixes)["level"]
    for level, shape in zip(frame["level"], frame.geometry, strict=True):
        assert (points.within(shape) == (levels <= level)).mean() > 0.97


def test_a_geotiff_holds_each_density_in_its_place_and_loses_no_den(tmp_path):
    denning = 30 * resident(HOURS, 1, tau=2) * (HOURS % 24 > 0)
    fixes = fixes_of(HOURS, resident(HOURS)), fixes_of(HOURS, denning, "Åsa/2", lon=179.9, lat=70)
    ranges = fitted(*fixes).home_ranges()
    ranges.export(path := tmp_path / "ranges.tif")
    assert [each.name for each in tmp_path.iterdir()] == ["ranges.tif"]
    for page, own in enumerate(fixes, start=1):
        with rasterio.open(f"GTIFF_DIR:{page}:{path}") as raster:
            assert raster.tags()["id"] == own["id"][0]
            assert raster.read(1).sum() * np.prod(raster.res) == pytest.approx(1, abs=0.02)
            places = Transformer.from_crs(4326, raster.crs, always_xy=True).transform(own["lon"], own["lat"])
            found = np.ravel(list(raster.sample(zip(*places, strict=True))))
        away = own["lon"] != own["lon"].mode()[0]
        assert np.median((found / ranges.at(own)["density"])[away]) == pytest.approx(1, abs=0.1)


def test_the_command_writes_what_the_library_gives(run_fit):
    fixes = [fixes_of(HOURS, resident(HOURS, seed) + 900 * seed, name) for seed, name in enumerate("ab")]
    fixes = pd.concat([*fixes, fixes_of(HOURS[:4], resident(HOURS[:4]), "brief")])
    run_fit(fixes, *["--model", "ou", "--ranges", "--no-report", "--export", "gpkg,geojson,geotiff"])
    fit, written = tp.fit("in.csv", "ou"), pd.read_csv("out/ranges.csv")
    for kind, ranges in {"home range": fit.home_ranges(), "occurrence": fit.occurrence()}.items():
        np.testing.assert_allclose(written[written["kind"] == kind]["area"], ranges.table["area"])
    pd.testing.assert_frame_equal(
        pd.read_csv("out/overlap.csv"), fit.home_ranges().overlap(), check_dtype=False
    )
    for frame in (gpd.read_file("out/tracks.gpkg", layer="ranges"), gpd.read_file("out/ranges.geojson")):
        assert frame.geometry.isna().tolist() == written["area"].isna().tolist()
    with rasterio.open("out/ranges.tif") as raster:
        assert len(raster.subdatasets) == 5
    legend = fit.home_ranges().plot().legends[0]
    assert [text.get_text() for text in legend.get_texts()] == ["a", "b"]


def test_a_geotiff_without_ranges_is_refused_before_any_work(run_fit):
    assert "Add --ranges" in run_fit(fixes_of(HOURS, resident(HOURS)), "--export", "geotiff", status=2)


def test_a_table_of_points_that_cannot_be_meant_is_refused():
    fixes = fixes_of(HOURS, resident(HOURS))
    ranges = fitted(fixes).home_ranges()
    for points, message in [(fixes.drop(columns="lat"), "has no lat"), (fixes.assign(id="z"), "such as 'z'")]:
        with pytest.raises(tp.InputError, match=message):
            ranges.at(points)


def test_the_variogram_of_a_resident_follows_its_formula():
    hours = 4.0 * np.arange(2000)
    rows = fitted(fixes_of(hours, resident(hours, tau=48)), model="ou").checks().query("check == 'variogram'")
    formula = 1000**2 * -np.expm1(-rows["at"] / 48)
    np.testing.assert_allclose(rows["expected"], formula, rtol=0.2)
    assert rows["observed"].between(rows["low"], rows["high"]).mean() > 0.85
