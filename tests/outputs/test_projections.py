"""Coordinate systems on the way in and on the way out, and what the moveHMM export says of itself."""

import re
from pathlib import Path

import numpy as np
import pytest
from made_up import gps_track, read_table, write_slope
from pyproj import Proj

import truepath as tp
from truepath.errors import InputError


def test_out_crs_adds_coordinates_to_positions_and_draws(run_fit):
    run_fit(gps_track(), "--model", "ctcrw", "--out-crs", "EPSG:32632", "--draws", "2", "--no-report")
    for table in map(read_table, ("out/positions.csv", "out/draws.csv")):
        expected = Proj(proj="utm", zone=32, ellps="WGS84")(table["lon"], table["lat"])
        np.testing.assert_allclose(table[["x", "y"]].T, expected, atol=1e-3)


@pytest.mark.parametrize(("crs", "said"), [("flat", "not a map of the Earth"), (4326, "not a projection")])
def test_out_crs_must_be_a_projection(crs, said):
    with pytest.raises(InputError, match=said):
        tp.fit(gps_track(), "ctcrw").predict(out_crs=crs)


def test_a_crs_beside_longitudes_is_not_ignored_in_silence():
    with pytest.warns(UserWarning, match="use --out-crs"):
        fixes = tp.read(gps_track(), crs="EPSG:32632")
    assert fixes["lon"].tolist() == gps_track()["lon"].tolist()


def test_the_movehmm_export_counts_its_blank_rows(run_fit):
    fixes = gps_track(hours=[*range(20), *range(29, 49)])
    printed = run_fit(fixes, "--model", "ctcrw", "--step", "1h", "--draws", "2", "--export", "movehmm")
    assert "leaves 10 of its 98 rows blank, as they are over 2h from a fix" in printed
    assert 'type = "UTM"' in printed


def recipe(heading, language):
    page = (Path(__file__).parents[2] / "docs/outputs.md").read_text("utf-8")
    return re.search(rf"(?s)### {heading}\n.*?```{language}\n(.*?)```", page)[1]


def test_the_recipe_for_raster_values(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_slope("depth.tif")
    (fixes := gps_track()).to_csv("example.csv", index=False)
    exec(recipe("Raster values", "python"), names := {})
    northing = 6378.137 * np.arcsinh(np.tan(np.radians(fixes["lat"])))
    assert names["depths"]["estimate"].item() == pytest.approx(northing.mean(), abs=5)


def test_the_draws_are_as_the_recipe_for_amt_takes_them(run_fit):
    """Its columns, and each path's times in order and at the rate given."""
    fixes = gps_track(hours=np.arange(0, 96, 2.0), lon=159.0, lat=-55.0)
    run_fit(fixes, "--model", "ctcrw", "--no-report", *recipe("amt", "sh").split()[3:-2])
    draws, code = read_table("out/draws.csv"), recipe("amt", "r")
    named = re.findall(r"draws\$(\w+)", code) + re.search(r"\(one, (.*), crs", code)[1].split(", ")
    assert draws[named].notna().all(axis=None)
    assert set(draws.groupby(["id", "draw"])["time"].diff().dropna().dt.seconds) == {6 * 3600}
    assert draws["x"].between(4.9e5, 5.1e5).all()
