import pandas as pd
import pytest

from truepath.errors import InputError
from truepath.reading import read, read_rows


def table(*times, header="time"):
    return f"{header};lon;lat\n" + "".join(f"{time};10.5;60.{n + 1}\n" for n, time in enumerate(times))


def utc(*times):
    return [pd.Timestamp(time, tz="UTC") for time in times]


SPELLINGS = """
    2021-03-21 14:30:00 | 2021-03-21T14:30Z | 2021-03-21 16:30:00+02:00 | 2021-03-21T09:00:00-0530 |
    2021/03/21 14:30 | 2021.03.21 14:30:00 | 21/03/2021 14:30 | 3/21/2021 2:30 PM | 21.03.21 14:30 |
    14:30:00 21-Mar-2021 | 21-MAR-21 14:30 | March 21st, 2021 2:30 p.m. | 21MAR2021:14:30:00 |
    Sun Mar 21 14:30:00 UTC 2021 | 2021-03-21 14:30:00 GMT | 21 mars 2021 14h30 | 21.3.2021 14.30.00 |
    20210321143000 | 202103211430 | 20210321T143000Z | 1616337000 | 1616337000000 | 44276.6041667
"""


@pytest.mark.parametrize("spelling", [spelling.strip() for spelling in SPELLINGS.split("|")])
def test_spellings(fixes_of, spelling):
    time = fixes_of(table(spelling))["time"]
    assert time.tolist() == utc("2021-03-21 14:30")
    assert time.dtype == "datetime64[us, UTC]"


@pytest.mark.parametrize(
    "clock", ["14:30", "2:30:00 pm", "1430", "143000", "0.60416667", "1899-12-30 14:30:00"]
)
def test_date_and_time_of_day_apart(fixes_of, clock):
    assert fixes_of(table(f"2021-03-21;{clock}", header="date;time"))["time"].tolist() == utc(
        "2021-03-21 14:30"
    )


def test_noon_midnight_and_fractions(fixes_of):
    fixes = fixes_of(table("3/21/2021 12:00 AM", "3/21/2021 12:00:00.25 PM", "3/21/2021 24:00"))
    assert fixes["time"].tolist() == utc("2021-03-21", "2021-03-21 12:00:00.25", "2021-03-22")


def test_offsets_across_a_clock_change_and_a_bare_midnight(fixes_of):
    fixes = fixes_of(table("2021-10-31T02:30:00+02:00", "2021-10-31T02:30:00+01:00", "2021-11-01"))
    assert fixes["time"].tolist() == utc("2021-10-31 00:30", "2021-10-31 01:30", "2021-11-01")


def test_a_zone_applies_only_to_times_that_state_none(fixes_of):
    fixes = fixes_of(
        table("2021-01-15 12:00", "2021-07-15 12:00", "2021-08-15 12:00Z"), time_zone="Europe/Oslo"
    )
    assert fixes["time"].tolist() == utc("2021-01-15 11:00", "2021-07-15 10:00", "2021-08-15 12:00")
    stated = fixes_of(table("2021-01-15 12:00", header="Time (GMT-08:00)"), time_zone="Europe/Oslo")
    assert stated["time"].tolist() == utc("2021-01-15 20:00")


def test_the_hour_that_comes_twice_is_placed_by_row_order_or_left_out(saved):
    twice = table(*(f"2021-10-31 {clock}" for clock in ("01:30", "02:30", "02:30", "03:30")))
    assert read(saved(twice), time_zone="Europe/Oslo")["time"].diff()[1:].eq(pd.Timedelta("1h")).all()
    once = read_rows(saved(table("2021-10-31 01:30", "2021-10-31 02:30")), time_zone="Europe/Oslo")
    assert once.rows["reason"].tolist() == ["", "local time in a clock change"]


@pytest.mark.parametrize(
    "text",
    [
        table("2021-03-21 14:30", header="Date & Time [Local]"),
        table("2021-03-21;14:30", header="date;time_AKDT"),
        table("2021-03-21 14:30 CST"),
        table("2021-03-21 14:30;US/Central", header="time;timezone"),
    ],
)
def test_local_times_need_their_zone(fixes_of, text):
    with pytest.raises(InputError, match=r"line 2.*--time-zone"):
        fixes_of(text)
    assert fixes_of(text, time_zone="-06:00")["time"].tolist() == utc("2021-03-21 20:30")


def test_dates_that_fit_both_orders(fixes_of):
    text = table("01/02/2021 10:00", "03/02/2021 10:00")
    with pytest.raises(InputError, match=r"track.csv, line 2.*--date-order dmy or --date-order mdy"):
        fixes_of(text)
    assert fixes_of(text, date_order="dmy")["time"].tolist() == utc("2021-02-01 10:00", "2021-02-03 10:00")
    assert fixes_of(text, date_order="mdy")["time"].tolist() == utc("2021-01-02 10:00", "2021-03-02 10:00")


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (table("01/02/2021 10:00", "13/02/2021 10:00"), "2021-02-01 10:00"),
        (table("01/02/2021 10:00", header="Time (dd/mm/yyyy)"), "2021-02-01 10:00"),
        (table("01/02/2021;10:00;2;30;40", header="Date;Time;PDOP;TTFF;SNR"), "2021-01-02 10:00"),
        (table("24/06/16 10:00", "25/06/16 10:00"), "2016-06-24 10:00"),
        (table("16/06/24 10:00", "16/06/25 10:00"), "2016-06-24 10:00"),
    ],
)
def test_what_settles_the_order(fixes_of, text, first):
    assert fixes_of(text)["time"][0] == utc(first)[0]


def test_a_longer_file_of_the_same_layout_settles_the_order(saved):
    files = [saved(table("01/02/2021 10:00"), "a.csv"), saved(table("01/22/2021 10:00"), "b.csv")]
    assert read(files)["time"].tolist() == utc("2021-01-02 10:00", "2021-01-22 10:00")


@pytest.mark.parametrize(
    "times",
    [("13/02/2021 10:00", "02/14/2021 10:00"), ("2021-11-02 10:00", "2021-12-02 10:00", "13/02/2021 10:00")],
)
def test_dates_in_two_orders_are_refused(fixes_of, times):
    with pytest.raises(InputError, match="another order"):
        fixes_of(table(*times), date_order="dmy")


def test_the_column_with_the_seconds_wins(fixes_of):
    fixes = fixes_of(table("2021-03-21 14:30;2021-03-21;14:30:20", header="timestamp;date;time"))
    assert fixes["time"].tolist() == utc("2021-03-21 14:30:20")


def test_spoilt_timestamps_give_way_or_are_refused(fixes_of):
    assert fixes_of(table("01:00.0;2021-03-21 14:01", header="timestamp;date"))["time"][0].hour == 14
    with pytest.raises(InputError, match=r"line 2: '01:00.0'"):
        fixes_of(table("01:00.0;2021-03-21", header="timestamp;date"))


def test_a_time_of_day_under_an_unknown_name_is_not_lost(fixes_of):
    text = table(*(f"2021-03-21;1{n}:00" for n in range(3)), header="date;klokka")
    with pytest.raises(InputError, match="no time of day"):
        fixes_of(text)
    assert fixes_of(text, time="klokka")["time"].dt.hour.tolist() == [10, 11, 12]


def test_plain_numbers_stay_numbers(fixes_of):
    assert fixes_of(table(0, 0.5, 40000))["time"].tolist() == [0, 0.5, 40000]
    assert fixes_of("time,x\n1616337000,1\n")["time"].tolist() == [1616337000]
    assert fixes_of(table("2021-03-21 14:30;3.5", header="date;elapsed"), time="elapsed")[
        "time"
    ].tolist() == [3.5]


def test_an_impossible_time_is_no_midnight(saved):
    rows = read_rows(
        saved(table("2021-03-21 14:30", "2021-03-21 25:70", "2021-02-30 10:00", "2021-03-22", "NA"))
    ).rows
    assert rows["reason"].tolist() == ["", "unreadable time", "unreadable time", "", "no time"]


def test_dots_do_not_settle_the_order_but_days_in_a_row_do(fixes_of):
    with pytest.raises(InputError, match="--date-order dmy or --date-order mdy"):
        fixes_of(table("03.04.2021 10:00", "03.07.2021 10:00"))
    for dates in (["3.4.21", "3.5.21", "3.6.21"], ["04.03.2021", "05.03.2021", "06.03.2021"]):
        assert fixes_of(table(*dates))["time"].tolist() == utc("2021-03-04", "2021-03-05", "2021-03-06")


def test_an_ats_collar_keeps_its_own_offset(fixes_of):
    text = "CollarSerialNumber,Year,Julianday,Hour,Minute,Latitude,Longitude{}\n7,21,80,7,30,45,-110{}\n"
    assert fixes_of(text.format("", ""), time_zone="-07:00")["time"].tolist() == utc("2021-03-21 14:30")
    assert fixes_of(text.format(",GmtOffset", ",-7"))["time"].tolist() == utc("2021-03-21 14:30")
    # ATS itself writes the offset with the opposite sign.
    for unclear in (text.format("", ""), text.format(",GmtOffset", ",7")):
        with pytest.raises(InputError, match=r"collar was set to.*--time-zone"):
            fixes_of(unclear)


def test_a_fix_at_midnight_does_not_take_the_time_of_its_message(fixes_of):
    text = table("2021-03-21 00:00:00;2021-03-21 00:03:00", header="GPS date;Message date")
    assert fixes_of(text)["time"].tolist() == utc("2021-03-21")
