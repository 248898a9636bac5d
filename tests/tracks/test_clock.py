from datetime import timedelta

import numpy as np
import pytest

from truepath.errors import InputError
from truepath.tracks.clock import Clock

CALENDAR = Clock(np.datetime64("2020-03-01T12:00", "us"))
SPELLINGS = {
    0.5: ["30min", "30 mins", "30 minutes", "30m", "0.5h", "0,5h", "1800s", "1800 secs", "00:30:00"],
    1: ["1 hr", "1H", "1 Hour", " 1h "],
    6: ["6h", "6 hrs", "6 hours", "5h 60min", timedelta(hours=6), np.timedelta64(6, "h")],
    48: ["2d", "2D", "2 days", "1d24h"],
    336: ["2w", "2 weeks", "2W"],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("hours", "text"), [(k, text) for k, texts in SPELLINGS.items() for text in texts])
def test_durations_as_people_type_them(hours, text):
    assert CALENDAR.span(text) == hours


@pytest.mark.parametrize("text", ["6", 6, "1M", "1 month", "0h", "-2h", "", "soon", "nan", "1e30d", "1,500s"])
def test_unclear_durations_are_refused(text):
    with pytest.raises(InputError, match="with its unit"):
        CALENDAR.span(text)


def test_numeric_time_takes_plain_numbers():
    assert Clock().span("2.5") == 2.5
    with pytest.raises(InputError, match="as a number"):
        Clock().span("6h")


def test_decades_of_microseconds_come_back_exactly():
    stamps = CALENDAR.origin + np.random.default_rng(0).integers(-(10**15), 10**15, 1000).astype(
        "timedelta64[us]"
    )
    np.testing.assert_array_equal(CALENDAR.stamps(CALENDAR.elapsed(stamps)), stamps)


def test_dates_and_numbers_are_not_mixed():
    with pytest.raises(InputError, match="asked for are numbers"):
        CALENDAR.elapsed(np.array([1.0]))
