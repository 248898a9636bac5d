"""One track, laid out as people and their programs lay it out. Each reads the same, or stops and says why."""

import numpy as np
import pandas as pd
import pytest

from truepath.errors import InputError

HOUR = pd.Timedelta(hours=1)
TIMES = pd.date_range("2021-03-10 00:00", periods=40, freq="5h")
# Whole seconds of arc, so that every layout holds them exactly.
WEST, SOUTH = (start * 3600 + np.arange(40) * pace for start, pace in ((71, 47), (33, 29)))


def text(header, row):
    return "\n".join([header, *(row(t, w, s) for t, w, s in zip(TIMES, WEST, SOUTH, strict=True))]) + "\n"


def place(west, south, separator=","):
    return f"{-west / 3600}{separator}{-south / 3600}"


def timed(header, row):
    return text(f"{header},lon,lat", lambda t, w, s: f"{row(t)},{place(w, s)}")


def placed(header, row):
    return text(f"time,{header}", lambda t, w, s: f"{t},{row(w)},{row(s).replace('W', 'S')}")


SAME = {
    "hemispheres": placed("Longitude,Long Dir,Latitude,Lat Dir", lambda a: f"{a / 3600},W"),
    "hemispheres of one name": placed("lon,dir,lat,dir", lambda a: f"{a / 3600},W"),
    "minutes apart": placed("lon_deg,lon_min,lat_deg,lat_min", lambda a: f"-{a // 3600},{a % 3600 / 60}"),
    "seconds apart": placed(
        "lon,lon_min,lon_sec,lat,lat_min,lat_sec", lambda a: f"-{a // 3600},{a // 60 % 60},{a % 60}"
    ),
    "NMEA": placed("lon,lat", lambda a: f"{a // 3600}{a % 3600 / 60:012.9f}W"),
    "AM and PM apart": timed("Date,Time,AM/PM", lambda t: f"{t:%Y-%m-%d,%I:%M,%p}"),
    "p. m.": timed("time", lambda t: f"{t:%Y-%m-%d %I:%M} {'p' if t.hour > 11 else 'a'}. m."),
    "six digits": timed("Date,Time", lambda t: f"{t:%d%m%y,%H%M%S}"),
    "ten digits": timed("time", lambda t: f"{t:%Y%m%d%H}"),
    "whole hours": timed("Date,Time", lambda t: f"{t:%Y-%m-%d},{t.hour}"),
    "zone in the header": timed("Time (Europe/Oslo)", lambda t: t + HOUR),
    "zone in the title": "Time zone: UTC+10\n" + timed("time", lambda t: t + 10 * HOUR),
    "local date": timed("Date,Time,UTC Time", lambda t: f"{t - 7 * HOUR:%Y-%m-%d,%H:%M},{t:%H:%M}"),
    "local date, far east": timed(
        "Date,Time,UTC Time", lambda t: f"{t + 13 * HOUR:%Y-%m-%d,%H:%M},{t:%H:%M}"
    ),
    "UTC date": timed("Date,UTC Time,Local Time", lambda t: f"{t:%Y-%m-%d,%H:%M},{t - 7 * HOUR:%H:%M}"),
    "write.table": text('"date" "lon" "lat"', lambda t, w, s: f'"{w}" {t} {place(w, s, " ")}'),
    "write.table with no row names": text('"date" "lon" "lat"', lambda t, w, s: f"{t} {place(w, s, ' ')}"),
    "write.csv of sf points": text('"geometry","time","lc"', lambda t, w, s: f"c({place(w, s, ', ')}),{t},3"),
    "write.csv of sf points with heights": text(
        '"","time","geometry","lc"', lambda t, w, s: f'"{w}",{t},c({place(w, s, ", ")}, 12),3'
    ),
    "a degree sign in the wrong encoding": placed(
        "lon,lat", lambda a: f"{a // 3600}ç {a // 60 % 60}' {a % 60}W"
    ),
    "dBase types": text('"TIME,C,19";"LON,N,12,7";"LAT,N,12,7"', lambda t, w, s: f"{t};{place(w, s, ';')}"),
    "MoveApps": text("timestamp,coords_x,coords_y", lambda t, w, s: f"{t},{place(w, s)}"),
    "an offset beside local times": timed("Local time,UTC offset", lambda t: f"{t - 4.5 * HOUR},-4.5"),
    "an offset beside UTC": timed("Time (UTC),UTC offset", lambda t: f"{t},-4"),
    "dotted, day first": timed("time", lambda t: f"{t:%d.%m.%y %H:%M}"),
    "an id on the first row": timed("Animal,time", lambda t: f"{'ada' * (t == TIMES[0])},{t}"),
    "a covariate": timed("time,wolf", lambda t: f"{t},{t.day % 2}"),
    "a remark on the study site": "Study site time zone: UTC-4; all times in UTC\n" + timed("time", str),
    "a label for the half day": timed("time,am_pm", lambda t: f"{t},{t + 7 * HOUR:%p}"),
    "seconds to fix": timed("Date,Time,GPS Fix Time (s)", lambda t: f"{t:%Y-%m-%d,%H:%M},{t.day}"),
    "six digits, month first": timed("Date (mmddyy),Time", lambda t: f"{t:%m%d%y,%H:%M}"),
    "appended downloads": "Collar ID: 12\n" + timed("time", str) + "time,lon,lat\n",
    "a battery": timed("time,bat", lambda t: f"{t},{3 + t.day % 2}"),
}


@pytest.mark.parametrize("layout", SAME)
def test_the_same_fixes_come_of_each_layout(fixes_of, layout):
    fixes = fixes_of(SAME[layout])
    assert fixes["time"].dt.tz_localize(None).tolist() == TIMES.tolist()
    np.testing.assert_allclose(fixes[["lon", "lat"]].T, [-WEST / 3600, -SOUTH / 3600], atol=1e-9)
    assert fixes["id"].nunique() == 1


@pytest.mark.parametrize("layout", ["local date", "UTC date"])
def test_the_newest_row_may_come_first(fixes_of, layout):
    header, *rows = SAME[layout].splitlines()
    assert fixes_of("\n".join([header, *rows[::-1]]))["time"].dt.tz_localize(None).tolist() == TIMES.tolist()


def two_animals(header, second):
    return text(
        f"{header},time,lon,lat", lambda t, w, s: f"{int(second(t))},{t},{place(w + 3000 * second(t), s)}"
    )


PLAIN = timed("time", str)
UNCLEAR = {
    "is not a coordinate": placed("lon,lat", lambda a: f"{a / 3600} Ю"),
    "is a local time": timed("Zeit (MEZ)", str),
    "its title gives the time zone as 'Alaska'": f"Time zone: Alaska\n{PLAIN}",
    "'Loc Time' may hold it": timed(
        "Date,Loc Time", lambda t: f"{TIMES[0] + 5 * (t - TIMES[0]):%Y-%m-%d,%H:%M}"
    ),
    "column 'OkapiID' tells apart": two_animals("OkapiID", lambda t: t > TIMES[20]),
    "column 'okapi' tells apart": two_animals("okapi", lambda t: t > TIMES[25] and t.hour % 2),
    "side by side": text("time,lon,lat,time,lon,lat", lambda t, w, s: f"{t},{place(w, s)},{t},{place(s, w)}"),
    "line 42 starts another table": PLAIN + PLAIN.replace("lon,lat", "lat,lon"),
    "a block of rows for each animal": f"Animal: Ada\n{PLAIN}Animal: Bo\n{PLAIN}",
    "the dates are lost": timed("timestamp", lambda t: f"{t.day + 10}:00.0"),
}


@pytest.mark.parametrize("cause", UNCLEAR)
def test_an_unclear_layout_stops_with_its_cause(fixes_of, cause):
    with pytest.raises(InputError, match=cause):
        fixes_of(UNCLEAR[cause])


@pytest.mark.parametrize("header", ["lon,lat,direction", '"Longitude (+E, -W)","Latitude (+N, -S)",note'])
def test_a_heading_or_a_remark_is_no_hemisphere(fixes_of, header):
    assert (fixes_of(text(f"time,{header}", lambda t, w, s: f"{t},{place(-w, -s)},south"))["lat"] > 0).all()


@pytest.mark.parametrize("sides", [["Nord", "Sud", "Sud"], ["", "", "S"]])
def test_a_hemisphere_may_be_in_another_language_or_marked_only_when_south(fixes_of, sides):
    rows = [f"{time},1.5,2.5,{side}" for time, side in zip(TIMES, sides, strict=False)]
    lat = fixes_of("\n".join(["time,lon,lat,N/S", *rows]))["lat"]
    assert lat.tolist() == [-2.5 if side.startswith("S") else 2.5 for side in sides]


@pytest.mark.parametrize(("header", "last"), [("utm zone", 95e4), ("Zone", 4e5)])
def test_several_utm_zones_are_refused(fixes_of, header, last):
    rows = [f"{TIMES[0]},7e5,6e6,32", f"{TIMES[1]},{last},6e6,33"]
    with pytest.raises(InputError, match="several UTM zones"):
        fixes_of("\n".join([f"time,easting,northing,{header}", *rows]))


def test_bursts_far_apart_are_one_animal(fixes_of):
    assert len(fixes_of(two_animals("burst_id", lambda t: t > TIMES[20]))) == 40


def test_a_numbered_trip_from_a_nest_is_no_second_animal(fixes_of):
    away = np.clip(6 - np.abs(np.arange(40) - 20), 0, None)
    rows = zip(TIMES, away, WEST % 7, strict=True)
    lines = [f"{t},{10 + far / 10 + noise / 1e5},60,{int(far > 0)}" for t, far, noise in rows]
    assert len(fixes_of("\n".join(["time,lon,lat,TripID", *lines]))) == 40
