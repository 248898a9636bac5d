import numpy as np
import pandas as pd
import pytest
from made_up import gps_track, herd, read_table
from pyproj import Geod, Transformer

import truepath as tp


def test_each_segment_is_an_id_at_even_steps_and_blank_far_from_a_fix(run_fit):
    # The last segment is too short for a turning angle.
    fixes = herd("a", "b", hours=np.r_[0:10, 17:30, 1000:1020, 2000:2002])
    run_fit(fixes, "--step", "1h", "--draws", "2", "--export", "movehmm")
    table = read_table("out/movehmm.csv")
    pd.testing.assert_frame_equal(table, tp.fit("in.csv").to_movehmm(2, "1h"), check_dtype=False)
    first = table[table["draw"] == 1]
    assert first["ID"].value_counts().to_dict() == {"a_1": 30, "a_2": 20, "b_1": 30, "b_2": 20}
    assert set(first.groupby("ID")["time"].diff().dropna()) == {pd.Timedelta("1h")}
    assert set(first["time"][first["x"].isna()].dt.hour) == {12, 13, 14}
    assert tp.fit("in.csv").to_movehmm(1, "1h", blank_beyond="4h")["x"].notna().all()


@pytest.mark.parametrize(
    ("lons", "lat", "crs"),
    [
        ((10, 11), 60, "EPSG:32632"),
        ((179, -179.5), -40, "EPSG:32760"),
        ((0, 24), 10, "+proj=aeqd"),
        ((0, 90), 0, "EPSG:4326"),
    ],
)
def test_one_stated_map_keeps_every_animals_steps_true(lons, lat, crs):
    fit = tp.fit(pd.concat([gps_track(str(lon), lon=lon, lat=lat) for lon in lons]))
    table, draws = fit.to_movehmm(1, "1h"), fit.draw(1, "1h")
    (stated,) = table["crs"].unique()
    assert stated.startswith(crs)
    back = Transformer.from_crs(stated, 4326, always_xy=True).transform(table["x"], table["y"])
    np.testing.assert_allclose(np.transpose(back), draws[["lon", "lat"]], atol=1e-7)
    if crs != "EPSG:4326":
        steps = Geod(ellps="WGS84").line_lengths(draws["lon"][:48], draws["lat"][:48])
        np.testing.assert_allclose(np.hypot(*np.diff(table[["x", "y"]][:48].T)), steps, rtol=0.01)
