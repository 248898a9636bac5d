"""Coordinate systems on the way in and on the way out, and what the moveHMM export says of itself."""

import numpy as np
import pytest
from made_up import gps_track, read_table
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
