import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from click.testing import CliRunner

import truepath as tp
from tests.coasts import on_earth, table, wanderer
from truepath.catalogue import Settings
from truepath.errors import InputError
from truepath.run.cli import main


def test_the_command_keeps_every_output_within_a_lake(tmp_path):
    lake = on_earth(shapely.Point(0, 0).buffer(1000) - shapely.Point(0, 0).buffer(700), 10, 60)
    lake.to_crs(32632).to_file(tmp_path / "lake.shp")
    angle = np.random.default_rng(0).normal(0.5, 0.2, 40).cumsum()
    on_earth(table(850 * np.exp(1j * angle), 80.0), 10, 60).to_csv(tmp_path / "fish.csv", index=False)
    options = ["--within", tmp_path / "lake.shp", "--model", "ctcrw", "--step", "5min", "--export", "gpkg"]
    ran = CliRunner().invoke(
        main, map(str, ["fit", tmp_path / "fish.csv", "--out", tmp_path / "out", *options])
    )
    assert ran.exit_code == 0, ran.output
    for layer in ("points", "lines", "ellipses"):
        shapes = gpd.read_file(tmp_path / "out/tracks.gpkg", layer=layer).to_crs(lake.crs)
        assert shapes.within(lake.geometry[0].buffer(1)).all()
    assert "avoiding the outside of lake.shp" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


def test_polygons_that_are_nowhere_near_the_study_are_pointed_out(run_fit):
    fixes = on_earth(wanderer(20), 10, 60)
    for box, told in (((59, 9, 61, 11), True), ((10.5, 60.5, 11, 61), False)):
        gpd.GeoSeries([shapely.box(*box)], crs=4326).to_file("a.geojson")
        assert ("far from every fix" in run_fit(fixes, "--avoid", "a.geojson", "--no-report")) == told


def test_a_marine_track_that_crosses_land_is_told_of_the_option():
    # Back and forth across Djursland, a peninsula of Jutland.
    rng, times = np.random.default_rng(0), pd.date_range("2024-05-01", periods=30, freq="12h")
    lat = np.tile([56.65] * 3 + [56.05] * 3, 5) + rng.normal(0, 0.01, 30)
    seal = pd.DataFrame({"time": times, "lon": rng.normal(10.65, 0.01, 30), "lat": lat, "sensor": "gps"})
    for fixes, told in ((seal, True), (seal.assign(lon=seal["lon"] - 7), False)):
        assert ("--avoid land" in tp.fit(fixes, "brownian", fixed={"tau": 1}).animals["message"][0]) == told


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"avoid": "land"}, "need to know where the fixes are"),
        ({"barrier_tolerance": "5m"}, "needs a barrier"),
        ({"avoid": shapely.box(0, 0, 1, 1), "barrier_tolerance": "-5m"}, "is not a length"),
    ],
)
def test_a_barrier_that_cannot_be_used_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        tp.fit(wanderer(10), **options)


def test_land_is_not_taken_for_a_file():
    assert list(Settings(avoid="Land", within="lake.shp").files()) == ["within"]
