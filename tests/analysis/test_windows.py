"""Windows by the calendar, by a local or solar clock, by the hour of the day, and by day and night."""

import numpy as np
import pandas as pd
import pytest
from made_up import START, after, gps_track, read_table

import truepath as tp
from truepath.earth.sun import HORIZON, sun_height
from truepath.errors import InputError


@pytest.fixture(scope="module")
def spring():
    """Ten weeks from Friday 1 March, over Europe's change of clocks, with no fix on 5 March."""
    hours = np.arange(0, 24 * 70, 3.0)
    return tp.fit(gps_track(hours=hours[hours // 24 != 4]), "ctcrw")


@pytest.fixture(scope="module")
def diurnal():
    """On the equator at 90° E, it goes 1 km an hour from 06:00 to 18:00 by the sun, and is still at night."""
    hours, rng = np.arange(24 * 6 + 1.0), np.random.default_rng(0)
    path = np.append(0, np.cumsum((hours[:-1] % 24 < 12) * np.exp(1j * rng.normal(0, 0.4, 144).cumsum())))
    path = (1000 * path + rng.normal(0, 3, (145, 2)) @ [1, 1j]) / 111_000
    fixes = pd.DataFrame({"time": after(hours), "lon": 90 + path.real, "lat": path.imag, "sensor": "gps"})
    return tp.fit(fixes, "brownian")


def test_months_follow_the_calendar_and_add_up(spring):
    months = spring.metrics("month")
    assert months["start"].dt.strftime("%m-%d %H").tolist() == ["03-01 00", "04-01 00", "05-01 00"]
    assert months["fixes"].tolist() == [30 * 8, 30 * 8, 9 * 8]
    assert months["distance"].sum() == pytest.approx(spring.animals["distance"].item())
    assert spring.metrics("3 Months")["start"].dt.month.tolist() == [1, 4]
    assert spring.home_ranges(0.95, "month").table["end"].tolist() == months["end"].tolist()


@pytest.mark.parametrize("week", ["week", "1w", "7d"])
def test_weeks_start_on_monday(spring, week):
    assert set(spring.metrics(week)["start"].dt.strftime("%A %H")) == {"Monday 00"}


def test_a_day_with_no_fix_says_so(spring):
    assert spring.metrics("1d")["fixes"][3:6].tolist() == [8, 0, 8]


def test_local_days_follow_a_change_of_clocks(spring):
    days = spring.metrics("day", local_time="Europe/Oslo").set_index("local_start")
    assert set(days["start"].dt.tz_convert("Europe/Oslo").dt.hour) == {0}
    assert (days["end"] - days["start"])["2024-03-31T00:00"] == pd.Timedelta("23h")


def test_solar_days_are_neither_lost_nor_doubled_at_the_antimeridian():
    fixes = gps_track(hours=np.arange(120.0), lat=0.0)
    fixes["lon"] = (fixes["lon"] - 10 + np.linspace(178, 182, 120) + 180) % 360 - 180
    days = tp.fit(fixes, "ctcrw").metrics("day", local_time="solar")
    assert days["local_start"].str[8:10].tolist() == ["01", "02", "03", "04", "05", "06"]
    assert (days["end"] - START - pd.to_timedelta(12 + 24 * days.index, "h")).abs().max() < pd.Timedelta(
        "12min"
    )


def test_hours_of_the_day_are_pooled(diurnal):
    hours = diurnal.metrics("Hour of day", local_time="+06:00").set_index("hour")
    assert hours.index[hours["speed"] > 500].tolist() == list(range(6, 18))
    assert (hours["hours_covered"] == 6).all()
    assert hours["net_displacement"].isna().all()


def test_day_and_night_come_from_the_sun(diurnal):
    light = diurnal.metrics("day-night").set_index("light")
    assert light["speed"].tolist() == pytest.approx([1000, 0], abs=40)
    assert light["fixes"].sum() == 145
    assert light["distance_raw"].sum() == pytest.approx(diurnal.animals["distance_raw"].item())


def test_the_suns_height_at_the_solstices():
    day = np.arange("2024-06-20", "2024-06-21", dtype="M8[m]")
    assert sun_height(day, 0.0, 51.5).max() == pytest.approx(90 - 51.5 + 23.44, abs=0.02)
    assert sun_height(day, 15.0, 78.0).min() > HORIZON > sun_height(day, 15.0, -78.0).max()
    # By the equation of time, noon comes 16 minutes early on 3 November.
    day = np.arange("2024-11-03", "2024-11-04", dtype="M8[m]")
    assert str(day[sun_height(day, -90.0, 0.0).argmax()])[-5:] in ("17:43", "17:44")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"window": "fortnight"}, "may also be day, week, month"),
        ({"window": "hour-of-day"}, "Set a finer resolution"),
        ({"window": "day", "local_time": "Mars"}, "--local-time `solar`"),
        ({"local_time": "solar"}, "add one, such as --window day"),
    ],
)
def test_refusals_name_the_remedy(spring, options, said):
    with pytest.raises(InputError, match=said):
        spring.metrics(**options)


def test_the_command_keeps_ranges_whole_under_pooled_windows(run_fit):
    run_fit(gps_track(), "--model", "ctcrw", "--window", "day-night", "--ranges", "--no-report")
    assert read_table("out/windows.csv")["light"].tolist() == ["day", "night"]
    assert read_table("out/ranges.csv")["start"].nunique() == 1


def test_ranges_refuse_a_solar_clock_only_if_its_windows_would_divide_them():
    fit = tp.fit(gps_track(), "ctcrw")
    options = {"ranges": True, "local_time": "solar"}
    assert len(fit.table("ranges", window="day-night", **options)) == 4
    with pytest.raises(tp.InputError, match="all animals share"):
        fit.table("ranges", window="day", **options)
