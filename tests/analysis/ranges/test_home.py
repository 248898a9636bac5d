import numpy as np
import pandas as pd
import pytest
from oracles.animals import NOON
from residents import fitted, fixes_of, gaussian_area, resident

import truepath as tp

DAYS_200 = 8.0 * np.arange(600)


def row(hours, points, level=0.95, **options):
    return fitted(fixes_of(hours, points), **options).home_ranges(level).table.iloc[0]


def test_short_tracks_give_an_unbiased_area_and_an_honest_interval():
    hours = np.arange(0, 8 * 24, 2.0)
    table = (
        fitted(*(fixes_of(hours, resident(hours, seed), f"a{seed}") for seed in range(80)))
        .home_ranges(0.95)
        .table
    )
    true = gaussian_area(0.95)
    assert table["area"].mean() == pytest.approx(true, rel=0.1)
    assert 0.9 <= ((table["area_low"] < true) & (true < table["area_high"])).mean() < 1
    assert table["effective_fixes"].median() == pytest.approx(8, rel=0.3)


def test_the_density_and_its_levels_describe_where_the_animal_will_be():
    path = resident(8.0 * np.arange(3600))
    ranges = fitted(fixes_of(DAYS_200, path[:600]), model="adaptive").home_ranges()
    np.testing.assert_allclose(ranges.table["area"], gaussian_area(ranges.table["level"]), rtol=0.15)
    assert ranges.table["message"].tolist() == ["", ""]
    later = ranges.at(fixes_of(8.0 * np.arange(3000), path[600:]))
    np.testing.assert_allclose(
        [(later["level"] <= level).mean() for level in (0.5, 0.95)], [0.5, 0.95], atol=0.05
    )
    true = -np.log(2 * np.pi * 1000**2) - np.mean(np.abs(path[600:] / 1000) ** 2) / 2
    assert np.log(later["density"]).mean() == pytest.approx(true, abs=0.05)


@pytest.mark.parametrize(("lon", "lat"), [(179.999, -16.0), (40.0, 75.0), (0.0, 89.995)])
def test_areas_are_true_anywhere_on_earth(lon, lat):
    path = resident(DAYS_200)
    there = fitted(fixes_of(DAYS_200, path, lon=lon, lat=lat)).home_ranges(0.95).table
    assert there["area"][0] == pytest.approx(row(DAYS_200, path)["area"], rel=0.01)


def test_location_error_does_not_swell_the_range():
    hours, rng = np.arange(1500.0), np.random.default_rng(1)
    path = resident(hours)
    fixes = fixes_of(hours, path + 900 * rng.standard_normal(3000).view(complex)).drop(columns="sensor")
    found = tp.fit(fixes.assign(sd_east=900, sd_north=900), "ou").home_ranges(0.95).table
    assert found["area"][0] == pytest.approx(row(hours, path)["area"], rel=0.15)


def test_two_centres_are_not_covered_as_one():
    path = resident(DAYS_200, tau=8) + 12_000 * (DAYS_200 // 100 % 2)
    found = row(DAYS_200, path)
    assert found["area"] == pytest.approx(2 * gaussian_area(0.95), rel=0.3)
    assert found["message"] == ""


def test_seven_fixes_of_a_resident_give_a_wide_interval():
    hours = 48.0 * np.arange(7)
    found = row(hours, resident(hours))
    assert found["area_low"] < gaussian_area(0.95) < found["area_high"] < np.inf
    assert found["area_high"] > 4 * found["area_low"]
    assert "not resident" not in found["message"]


def test_seven_fixes_that_head_one_way_are_not_a_residents():
    hours = 48.0 * np.arange(7)
    found = row(hours, 100 * hours + resident(hours))
    assert "not resident" in found["message"]
    assert "2020-03-13" in found["message"]
    assert found["area_high"] == np.inf


@pytest.mark.parametrize("change", ["settled", "left its range", "shifted its range"])
def test_a_change_of_range_is_given_with_its_date(change):
    hours = 12.0 * np.arange(720)
    late = hours - 180 * 24
    away = {
        "settled": 20 * late.clip(max=0),
        "left its range": 20 * late.clip(0),
        "shifted its range": 2e4 * (late > 0),
    }
    found = row(hours, resident(hours) + away[change])
    assert f"The animal {change} on" in found["message"]
    date = pd.Timestamp(found["message"].split(" on ")[1][:10], tz="UTC")
    assert abs(date - NOON - pd.Timedelta(days=180)) < pd.Timedelta(days=10)
    assert found["area_high"] == np.inf


def test_windows_as_long_as_a_crossing_say_that_they_hold_about_one_effective_fix():
    hours = np.arange(12, 100 * 24, 3.0)
    table = fitted(fixes_of(hours, resident(hours, tau=120))).home_ranges(0.95, window="5d").table[1:-1]
    assert (table["end"] - table["start"] == pd.Timedelta(days=5)).all()
    assert table["message"].str.contains("about one effective fix").mean() > 0.8
    assert table["effective_fixes"].median() < 1.6
    assert not table["message"].str.contains("not resident").any()


def test_nights_at_one_spot_among_wide_days_still_give_a_core():
    hours, rng = 2.0 * np.arange(1440), np.random.default_rng(0)
    spread = np.where(hours % 24 < 14, 8.0, 12_000.0)
    core, whole = (
        fitted(fixes_of(hours, spread * rng.standard_normal(2880).view(complex))).home_ranges().table["area"]
    )
    assert 0 < core < 1e5
    assert whole == pytest.approx(gaussian_area(1 - 0.05 * 12 / 5, 12_000), rel=0.4)


def test_the_schedule_of_fixes_hardly_matters():
    hours = np.arange(24 * 360.0)
    summer = hours % (24 * 90) < 24 * 45
    path = resident(hours) + 4000 * summer
    daily = hours % 24 == 0
    hourly, *others = (row(hours[kept], path[kept]) for kept in (hours >= 0, daily, daily | summer))
    np.testing.assert_allclose([each["area"] for each in others], hourly["area"], rtol=0.1)
    ranges = fitted(fixes_of(hours[daily | summer], path[daily | summer])).home_ranges()
    winter_centre, summer_centre = ranges.at(fixes_of([0, 1], np.array([0j, 4000])))["density"]
    assert summer_centre == pytest.approx(winter_centre, rel=0.35)


@pytest.mark.parametrize("model", ["adaptive", "brownian"])
@pytest.mark.parametrize("share", [0.6, 1.0])
def test_many_fixes_at_exactly_one_place_give_a_finite_range(share, model):
    path = resident(DAYS_200) * (80 * share <= DAYS_200 % 80)
    fit = fitted(fixes_of(DAYS_200, path), model=model)
    for table in (fit.home_ranges().table, fit.occurrence().table):
        assert (table["area"] > 0).all()
        assert (table["area"] < 2 * gaussian_area(0.95)).all()


def test_too_few_fixes_give_a_message_and_no_number():
    ranges = fitted(fixes_of(DAYS_200[:4], resident(DAYS_200[:4]))).home_ranges()
    assert ranges.table["area"].isna().all()
    assert "needs fixes at 5 or more times" in ranges.table["message"][0]
    assert ranges.overlap().empty


@pytest.mark.parametrize("levels", [95, [], [0.5, 1], "core", [np.nan]])
def test_levels_that_are_not_shares_are_refused(levels):
    with pytest.raises(tp.InputError, match="Levels are shares"):
        fitted(fixes_of(DAYS_200[:9], resident(DAYS_200[:9]))).home_ranges(levels)


def test_a_plane_has_ranges_in_its_own_units_and_a_line_has_none():
    path = resident(DAYS_200) / 1000 + 5000 + 5000j
    fixes = pd.DataFrame({"time": DAYS_200, "x": path.real, "y": path.imag})
    ranges = tp.fit(fixes, "ou", fixed={"tau": 0.005}).home_ranges(0.95)
    assert ranges.table["area"][0] == pytest.approx(gaussian_area(0.95, 1), rel=0.15)
    assert ranges.at(pd.DataFrame({"x": [5000, 0], "y": 5000}))["level"].round().tolist() == [0, 1]
    with pytest.raises(tp.InputError, match="two coordinates"):
        tp.fit(fixes.drop(columns="y"), "ou").home_ranges()


def test_when_error_rivals_the_range_the_interval_allows_for_it_and_the_seed_matters_little():
    hours, rng = 2.0 * np.arange(150), np.random.default_rng(2)
    path = resident(hours, 102, tau=2)
    fixes = fixes_of(hours, path + 1200 * rng.standard_normal(300).view(complex)).drop(columns="sensor")
    fit = tp.fit(fixes.assign(sd_east=1200, sd_north=1200), "ou")
    table = pd.concat(fit.home_ranges(0.95, seed=seed).table for seed in range(4))
    precise = row(hours, path)
    assert (table["area_high"] / table["area_low"] > 1.3 * precise["area_high"] / precise["area_low"]).all()
    assert table["area"].max() < 1.3 * table["area"].min()
    assert ((table["area_low"] < precise["area"]) & (precise["area"] < table["area_high"])).all()
