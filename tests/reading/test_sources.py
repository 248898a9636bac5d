import gzip
import io
import zipfile

import pandas as pd
import pytest

from truepath import limits
from truepath.errors import InputError
from truepath.reading import read, read_rows
from truepath.reading.formats import sources


def portal_files(tag):
    head = "DeployID,Date,Type,Quality,Latitude,Longitude\n"
    argos = f"{tag},10:00:00 21-Mar-2021,Argos,A,60.25012,10.50034\n"
    return {
        f"{tag}-Locations.csv": head + argos,
        f"{tag}-1-Locations.csv": head + argos + f"{tag},11:59:57.25 21-Mar-2021,FastGPS,,60.3001,10.6001\n",
        f"{tag}-1-FastGPS.csv": "Name,Day,Time,Hauled Out,Satellites,Bad Sats,Latitude,Longitude\n"
        f"{tag},21-Mar-2021,12:00:00,0,7,,60.300112,10.600148\n",
        f"{tag}-SST.csv": head + f"{tag},10:07:00 21-Mar-2021,Argos,A,60.25,10.5\n",
        "readme.txt": "Thank you for your order.",
        "__MACOSX/._x.csv": "\0\5",
    }


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize("packing", ["folder", "zip", "zip of zips"])
def test_a_portal_download_gives_each_fix_once(saved, tmp_path, packing):
    files = {f"{tag}/{name}": text for tag in ("71", "72") for name, text in portal_files(tag).items()}
    if packing == "folder":
        for name, text in files.items():
            saved(text, name)
        saved("id,time,lon,lat,hours_to_fix\n71,2021-03-21 11:00,10,60,1\n", "results/positions.csv")
        saved("id,status,message,fixes,date,lon,lat\n71,ok,,2,2021-03-20,10,60\n", "results/animals.csv")
    else:
        saved(
            zipped(
                files if packing == "zip" else {f"{t}.zip": zipped(portal_files(t)) for t in ("71", "72")}
            ),
            "a.zip",
        )
    reading = read_rows(tmp_path if packing == "folder" else tmp_path / "a.zip")
    fixes = reading.fixes[["id", "sensor", "lat"]].to_numpy().tolist()
    assert fixes == [
        [tag, *fix] for tag in ("71", "72") for fix in (["argos", 60.25012], ["fastloc", 60.300112])
    ]
    assert "71-SST.csv" in reading.passed_over


def test_a_named_file_must_hold_fixes_and_counts_once(saved, tmp_path):
    track, notes = saved("time,x\n1,1\n"), saved("dive,depth\n1,2\n", "dives.csv")
    assert len(read_rows([track, track, tmp_path]).rows) == 1
    with pytest.raises(InputError, match=r"dives.csv has no columns of position"):
        read([track, notes])


def test_files_of_different_kinds(saved):
    with pytest.raises(InputError, match=r"a.csv has x and plain numbers for times, but b.csv has lon, lat"):
        read([saved("time,x\n1,1\n", "a.csv"), saved("time,lon,lat\n2021-03-21,1,2\n", "b.csv")])


def test_nothing_to_read(tmp_path):
    for source, message in (
        (tmp_path, "holds no CSV"),
        (tmp_path / "x", "no file or folder"),
        ([], "empty"),
        (3, "not a int"),
    ):
        with pytest.raises(InputError, match=message):
            read(source)


ROWS = "time,x\n" + "1,1\n" * 1000


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", ROWS), ("a.csv.gz", gzip.compress(ROWS.encode())), ("a.zip", zipped({"a.csv": ROWS}))],
    ids=["plain", "gzip", "zip"],
)
@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_INPUT_BYTES", "once unpacked"), ("MAX_INPUT_ROWS", "1,000 rows")]
)
def test_limits(saved, monkeypatch, name, content, limit, message):
    monkeypatch.setattr(limits, limit, 999)
    with pytest.raises(InputError, match=message):
        read(saved(content, name))


def test_the_row_limit_covers_all_files_together(monkeypatch):
    monkeypatch.setattr(limits, "MAX_INPUT_ROWS", 3)
    with pytest.raises(InputError, match="4 rows"):
        read([pd.DataFrame({"time": [1, 2], "x": 1})] * 2)


def test_a_large_packed_file_is_measured_and_then_read_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_KEPT_UNMEASURED", 1 << 24)
    text = b"0123456789" * 2_000_000
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(text, 1))
    (document,) = sources.documents([tmp_path / "a.csv.gz"])
    assert document.read().tobytes() == text
