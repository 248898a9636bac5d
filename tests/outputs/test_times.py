import numpy as np
import pandas as pd
import pytest
from made_up import after, gps_track, herd, read_table

import truepath as tp
from truepath.outputs import tables


def test_the_grid_falls_on_round_clock_times_and_changes_no_position():
    fit = tp.fit(gps_track(hours=0.37 + np.arange(80)))
    fine, coarse = fit.predict("5min"), fit.predict("24h")
    assert list(coarse["time"]) == list(after([24, 48, 72]))
    shared = fine.merge(coarse[["time"]])
    np.testing.assert_allclose(
        shared[["lon", "lat", "major_95"]], coarse[["lon", "lat", "major_95"]], rtol=1e-8
    )


def test_each_time_comes_back_exactly_and_in_one_spelling(run_fit):
    whole, fractional = gps_track("a", np.arange(60) / 3600), gps_track("b", (np.arange(60) + 0.125) / 3600)
    fixes = pd.concat([whole, fractional])
    run_fit(fixes)
    assert list(read_table("out/positions.csv")["time"]) == list(fixes["time"])
    assert list(tp.fit(whole).predict("10s")["time"]) == list(whole["time"][::10])


def test_a_step_that_no_segment_holds_gives_empty_tables(run_fit):
    options = "--step 10d --draws 2 --export gpkg,geojson,parquet,movehmm"
    assert "shorter step" in run_fit(gps_track(hours=1 + np.arange(9)), *options.split())
    assert read_table("out/positions.csv").empty
    assert read_table("out/movehmm.csv").empty


def test_times_with_no_ids_are_for_every_animal():
    found = tp.fit(herd("a", "b")).predict(at=pd.DataFrame({"time": after([9, 2]), "depth": [90, 20]}))
    assert found[["id", "depth"]].to_numpy().tolist() == [["a", 90], ["a", 20], ["b", 90], ["b", 20]]
    assert list(found["time"]) == list(after([9, 2, 9, 2]))


def test_times_for_none_of_the_animals_are_refused():
    with pytest.raises(tp.InputError, match=r"such as 'A'.*such as 'a'"):
        tp.fit(gps_track()).predict(at=pd.DataFrame({"id": "A", "time": after([1])}))


def test_draws_made_in_parts_are_numbered_through_and_all_differ(monkeypatch):
    monkeypatch.setattr(tables, "PART_ROWS", 200)
    paths = tp.fit(gps_track()).draw(5).pivot_table("lon", "time", "draw")
    assert list(paths.columns) == [1, 2, 3, 4, 5]
    assert (paths.nunique(axis=1) == 5).all()
