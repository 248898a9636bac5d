import numpy as np
import pandas as pd
import pytest
from residents import fitted, fixes_of, resident


def test_contours_hold_the_path_between_fixes_and_shrink_as_fixes_get_denser():
    hours = np.arange(0, 240, 0.125)
    path, areas = resident(hours), []
    for every in (64, 8):
        ranges = fitted(fixes_of(hours[::every], path[::every])).occurrence()
        levels = ranges.at(fixes_of(hours, path)[: -every + 1])["level"]
        assert 0.9 < (levels <= 0.95).mean() < 0.995
        areas.append(ranges.table["area"].iloc[-1])
    assert areas[1] < 0.8 * areas[0]


def test_a_straight_walk_is_a_line_without_beads_and_a_gap_counts_for_nothing():
    hours = np.r_[0:100, 1000:1100].astype(float)
    ranges = fitted(fixes_of(hours, 100 * hours + 0j), model="irw").occurrence()
    between, in_gap = np.linspace(20, 80, 500), np.linspace(200, 900, 50)
    assert (ranges.at(fixes_of(between, 100 * between + 0j))["level"] < 0.8).all()
    assert (ranges.at(fixes_of(in_gap, 100 * in_gap + 0j))["density"] == 0).all()


def test_each_animal_of_a_group_counts_alike_however_long_it_was_tracked():
    long, short = np.arange(2000.0), np.arange(100.0)
    fit = fitted(fixes_of(long, resident(long), "long"), fixes_of(short, resident(short) + 30_000, "short"))
    group, side = fit.occurrence(group=True), np.linspace(-6000, 6000, 121)
    assert group.table["id"].unique().tolist() == ["group"]
    for middle in (0, 30_000):
        square = (middle + side[:, None] + 1j * side).ravel()
        density = group.at(fixes_of(0 * square.real, square).drop(columns="id"))["density"]
        assert density.sum() * 100**2 == pytest.approx(0.5, abs=0.02)
    alone, pooled = fit.occurrence().table.query("id == 'long'"), fit.occurrence(group=["long"]).table
    np.testing.assert_allclose(pooled["area"], alone["area"], rtol=0.15)


def test_a_window_holds_only_its_own_part_of_the_path():
    hours = np.arange(12.0, 84)
    fixes = fixes_of(hours, 1000 * hours + resident(hours, sigma=100))
    ranges = fitted(fixes).occurrence(0.95, window="1d")
    assert ranges.table["start"].dt.day.tolist() == [2, 3, 4]
    assert (ranges.at(fixes[3::24])["level"] < 0.95).all()
    next_day = ranges.at(fixes[3::24].assign(time=fixes["time"][3::24] + pd.Timedelta(days=1)))
    assert next_day["density"].fillna(-1).tolist() == [0, 0, -1]
