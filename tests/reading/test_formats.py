"""One small track, as people save it."""

import bz2
import gzip
import lzma

import pandas as pd
import pytest

from truepath.errors import InputError
from truepath.reading import read, read_rows

TRACK = pd.DataFrame(
    {
        "id": ["Åsa", "Åsa", "Zoë"],
        "time": pd.to_datetime(["2021-03-21 14:30", "2021-03-22 00:00", "2021-03-21 09:05"]),
        "lon": [-10.5, -10.625, 3.0],
        "lat": [60.25, 60.125, 4.0],
        "semi_major": [16849.0, 900.0, 1200.0],
    }
)
CSV = TRACK.to_csv(index=False, lineterminator="\n")
SEMICOLONS = CSV.replace(",", ";")
FORMS = {
    **{name: CSV.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    **{module.__name__: module.compress(CSV.encode()) for module in (gzip, bz2, lzma)},
    "bz2, packed less": bz2.compress(CSV.encode(), 5),
    "decomposed accents": CSV.replace("Å", "A\u030a", 1),
    "CRLF": CSV.replace("\n", "\r\n"),
    "CR": CSV.replace("\n", "\r"),
    "tabs": CSV.replace(",", "\t"),
    "bars": CSV.replace(",", "|"),
    "spaces and quotes": CSV.replace(",", '", "').replace("\n", '"\n"').removesuffix('"').join(['"', ""]),
    "R's write.table": TRACK.to_csv(sep=" ", index_label=False),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands": SEMICOLONS.replace(".", ",").replace("16849,0", "16.849").replace("1200,0", "1 200"),
    "quoted thousands": CSV.replace("16849.0", '"16,849"'),
    "title": "Time and lat lon of seals,,,,\nExported,2021-04-01 10:00:00\n\n" + CSV,
    "sep line": "sep=;\n" + SEMICOLONS,
    "empty rows": CSV.replace("\n", "\n\n,,,,\n  \n"),
    "units row": CSV.replace("\n", "\n,UTC,deg,deg,m\n", 1),
    "header twice": CSV + CSV,
    "ragged": CSV.replace(".0\n", ".0,,extra\n", 1),
    "capitals": CSV.replace("id,time,lon,lat,semi_major", "ID , TIME,Lon,LAT,Semi Major"),
}


def assert_is_the_track(fixes):
    expected = TRACK.assign(time=TRACK["time"].dt.tz_localize("UTC")).sort_values(
        ["id", "time"], ignore_index=True
    )
    pd.testing.assert_frame_equal(fixes[list(TRACK)], expected, check_exact=True)


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_text(saved, content):
    assert_is_the_track(read(saved(content if isinstance(content, bytes) else content.encode())))


@pytest.mark.parametrize("name", ["Мера", "窘妇", "a−b", "33 ℃", "🦭", "é"])
def test_utf8_in_any_script(fixes_of, name):
    assert set(fixes_of(CSV.replace("Åsa", name).replace("Zoë", name))["id"]) == {name}


def test_parquet_and_dataframes(tmp_path):
    TRACK.to_parquet(tmp_path / "track.parquet")
    local = TRACK.assign(
        time=TRACK["time"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo").dt.as_unit("ns")
    )
    typed = [
        TRACK.astype(object),
        TRACK.astype({"id": "category"}),
        TRACK.convert_dtypes(dtype_backend="pyarrow"),
    ]
    for source in (
        tmp_path / "track.parquet",
        local,
        TRACK.set_index(["id", "time"]),
        [TRACK[:1], TRACK[1:]],
        *typed,
    ):
        assert_is_the_track(read(source))


def test_a_workbook_with_notes_a_title_and_a_sheet_for_each_animal(tmp_path):
    with pd.ExcelWriter(tmp_path / "study.xlsx") as book:
        pd.DataFrame({"Notes": ["none"]}).to_excel(book, sheet_name="Notes")
        for animal, rows in TRACK.groupby("id"):
            rows.to_excel(book, sheet_name=animal, startrow=2, startcol=1, index=False)
    reading = read_rows(tmp_path / "study.xlsx")
    assert_is_the_track(reading.usable_fixes())
    assert reading.rows["line"].tolist() == [4, 4, 5]
    assert reading.passed_over == ("study.xlsx [Notes]",)


def test_gpx(saved):
    gpx = """<?xml version="1.0"?>
    <gpx xmlns="http://www.topografix.com/GPX/1/1"><metadata><time>2030-01-01T00:00:00Z</time></metadata>
    <wpt lat="1" lon="1"><time>2021-03-21T00:00:00Z</time></wpt><trk><name>ada</name><trkseg>
    <trkpt lat="60.25" lon="10.5"><time>2021-03-21T15:30:00+01:00</time><sat>6</sat><hdop>1.5</hdop></trkpt>
    </trkseg></trk></gpx>"""
    fixes = read(saved(gpx, "logger.gpx"))
    assert fixes.to_numpy().tolist() == [
        ["logger", pd.Timestamp("2021-03-21 14:30Z"), 10.5, 60.25, "gps", 1.5, 6, "logger.gpx", 4]
    ]
    assert read(saved(gpx, "logger.gpx"), id="track")["id"][0] == "ada"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_are_those_of_the_file(saved, end):
    text = '\nTitle\ntime,x,note\n1,1,\n\n2,2,"two\nlines"\n3,3,\n\n'
    assert read(saved(text.replace("\n", end).encode()))["line"].tolist() == [4, 6, 8]
    assert read(saved("\ntime,x\n1,1\n2,2".replace("\n", end).encode()))["line"].tolist() == [3, 4]


def test_lines_may_end_in_several_ways(saved):
    assert read(saved(b"time,x\n1,1\r2,2\r\n3,3\n"))["line"].tolist() == [2, 3, 4]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"time,lon,lat\n", "no rows"),
        (b"time,lon,lat\n2021-03-21,,\n", "No row of track.csv is a usable fix: no position: 1"),
        (b'time,x,note\n1,1,"5 inch\n2,2,a\n3,3,b\n', "line 2: a quotation mark"),
        (gzip.compress(CSV.encode())[:-20], "cannot be opened"),
        (b"PAR1 and no more", "damaged Parquet"),
        (b"PK\x03\x04 and no more", "cannot be opened"),
        (b"\xd0\xcf\x11\xe0 and no more", "cannot be opened as a workbook"),
        (b"<gpx><trk>", "damaged GPX"),
        (bytes(range(256)), "not a CSV"),
        (b"\xff\xfe", "no columns of position"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_files(saved, content, message):
    with pytest.raises(InputError, match=message):
        read(saved(content))
