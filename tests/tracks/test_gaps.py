import numpy as np
import pandas as pd
import pytest
from made_up import after, gps_track

import truepath as tp

DAY = np.arange(24.0)


@pytest.mark.parametrize("days", [60, 365])
def test_a_long_silence_starts_a_segment_and_has_no_rows_and_no_distance(days):
    fixes = gps_track(hours=np.r_[DAY, 24 * days + DAY])
    fixes.loc[24:, "lon"] += 0.5
    fit = tp.fit(fixes)
    grid = fit.predict("1h")
    assert list(grid["time"]) == list(fixes["time"])
    assert list(grid["segment"]) == [1] * 24 + [2] * 24
    assert fit.metrics()["hours_covered"].item() == pytest.approx(46)
    assert fit.metrics()["distance"].item() < 20_000  # The jump alone is 28 km.


def test_a_time_in_a_gap_or_outside_the_track_is_answered_and_marked():
    fit = tp.fit(gps_track(hours=np.r_[DAY, 1000 + DAY]))
    found = fit.predict(at=pd.DataFrame({"time": after([-10, 5, 500, 1033])}))
    assert list(found["segment"]) == [0, 1, 0, 0]
    assert list(found["extrapolated"]) == [True, False, False, True]
    assert list(found["hours_to_fix"]) == [10, 0, 477, 10]
    assert found["major_95"].idxmin() == 1
    assert found[["lon", "lat"]].notna().all(axis=None)


@pytest.mark.parametrize(
    ("interval", "silence", "gap", "segments"),
    [
        (1, 167, None, 1),
        (1, 169, None, 2),
        (24, 470, None, 1),
        (24, 490, None, 2),
        (1, 13, "12h", 2),
        (1, 900, "60d", 1),
    ],
)
def test_a_gap_is_over_a_week_and_twenty_intervals_unless_set(interval, silence, gap, segments):
    fixes = gps_track(hours=np.r_[interval * DAY, interval * (23 + DAY) + silence])
    assert tp.fit(fixes, gap=gap).predict()["segment"].max() == segments


def test_segments_change_no_estimate():
    fixes = gps_track(hours=np.r_[DAY, 50 + DAY])
    whole, cut = (tp.fit(fixes, gap=gap).predict()[["lon", "lat"]] for gap in (None, "12h"))
    np.testing.assert_allclose(whole, cut, atol=1e-6)


def test_a_tag_that_is_off_every_night_stays_one_track_with_sharp_days():
    fixes = gps_track(hours=np.arange(24 * 6))
    grid = tp.fit(fixes[fixes["time"].dt.hour < 12]).predict("1h")
    by_day = grid["time"].dt.hour < 12
    assert set(grid["segment"]) == {1}
    assert grid["major_95"][by_day].max() < 60
    assert grid["major_95"][grid["time"].dt.hour == 18].min() > 2 * grid["major_95"][by_day].median()
    assert (grid["lat"] - fixes["lat"])[: len(grid)][by_day].abs().max() < 4e-4
