import numpy as np
import pandas as pd
import pytest
from oracles.animals import on_earth, wander

import truepath as tp

FIXES = on_earth(wander(40)).assign(**{"class": "1"})


def positions(*tables):
    return tp.fit(pd.concat(tables, ignore_index=True), model="ctcrw").predict()


def astray(rows, **columns):
    return FIXES.iloc[rows].assign(lat=lambda table: table["lat"] + 0.3, **columns)


def test_class_z_is_left_out():
    invalid = astray([3, 20], **{"class": "Z"}).assign(
        time=lambda table: table["time"] + pd.Timedelta("5min")
    )
    pd.testing.assert_frame_equal(positions(FIXES, invalid), positions(FIXES))


@pytest.mark.parametrize("worse", ["A", "0", "B", "Z"])
def test_of_a_pass_solved_twice_the_better_class_is_taken(worse):
    again = astray([0, 20, 39], **{"class": worse})
    pd.testing.assert_frame_equal(positions(FIXES, again), positions(FIXES))
    pd.testing.assert_frame_equal(positions(again, FIXES), positions(FIXES))


def test_of_a_pass_solved_twice_the_smaller_ellipse_is_taken():
    drawn = FIXES.assign(semi_major=800.0, semi_minor=200.0, orientation=10.0)
    again = astray([20], semi_major=700.0, semi_minor=600.0, orientation=10.0)
    pd.testing.assert_frame_equal(positions(again, drawn), positions(drawn))


def test_equally_good_solutions_are_settled_without_row_order():
    pd.testing.assert_frame_equal(positions(astray([20]), FIXES), positions(FIXES, astray([20])))


def test_two_gps_fixes_at_one_instant_are_both_used():
    gps = FIXES.assign(**{"class": "G"})
    twice = pd.concat([gps, gps.iloc[[20]].assign(lat=gps["lat"][20] + 0.01)])
    (track,) = tp.fit(twice, model="ctcrw").tracks.values()
    assert len(track.space.measurements) == 41
    assert np.isfinite(track.log_likelihood)
