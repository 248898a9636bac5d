"""Fixes that their source marks as bad are left out, each with its reason."""

import pytest

from truepath.outputs.formats import write_csv
from truepath.reading import read, read_rows

OUTLIER, CHECKSUM, INVALID = "marked as an outlier", "failed its checksum", "marked as invalid"
RESIDUAL = "Fastloc residual above 35"
# A header, then the cells of each row with its reason.
MARKS = {
    "visible": {"true": "", "FALSE": "hidden by the owner", "": ""},
    "algorithm-marked-outlier,import.marked.outlier,manually_marked_outlier": {
        ",,": "",
        "true,,": OUTLIER,
        ",TRUE,false": OUTLIER,
        "false,false,1": OUTLIER,
    },
    "algorithm-marked-outlier,manually-marked-valid": {"true,true": "", "true,": OUTLIER},
    "algorithm-marked-outlier,visible": {"true,true": "", "true,false": "hidden by the owner"},
    "outlier,visible": {"yes,true": OUTLIER, "no,true": ""},
    "lotek:crc-status": {"G": "", "E": "", "F": CHECKSUM},
    "CRC": {"OK": "", "OK(corrected)": "", "Fail": CHECKSUM},
    "eobs:status": {"A": "", "B": INVALID, "D": INVALID, "": ""},
    "type-of-fix,status": {"3,A": "", "3,C": INVALID},
    "status": {"B": "", "failed breeder": "", "No Fix": INVALID},
    "GPS Fix Attempt": {"Succeeded": "", "Resolved QFP": "", "Unresolved QFP": INVALID, "Failed": INVALID},
    "Predeployment Data": {"Yes": "before deployment", "No": ""},
    "DELETED": {"N": "", "Y": "hidden by the owner"},
    "NSATS_TRANSMITTED,RESIDUAL": {"6,35": "", "6,900": RESIDUAL, "6,": ""},
    "sensor-type,wc-residual": {"gps,3": "", "gps,900": RESIDUAL},
    "sensor,residual": {"gps,900": ""},
}


@pytest.mark.parametrize("header", MARKS)
def test_marks(saved, tmp_path, header):
    rows = [f"2021-03-21 1{n}:00,10.5,60.25,{cells}" for n, cells in enumerate(MARKS[header])]
    reading = read_rows(saved("\n".join([f"time,lon,lat,{header}", *rows])))
    assert reading.rows["reason"].tolist() == list(MARKS[header].values())
    # In a fit's fixes.csv they stay out, and the distance from the path is no Fastloc residual.
    write_csv(reading.rows.assign(residual=500.0), tmp_path / "fixes.csv")
    assert read_rows(tmp_path / "fixes.csv").rows["reason"].tolist() == list(MARKS[header].values())


def test_a_bad_fastloc_fix_does_not_come_back_through_the_locations_file(saved, tmp_path):
    fastloc = "Name,Date,Satellites,Bad Sats,Residual,Latitude,Longitude\n"
    saved(
        f"{fastloc}a,2021-03-21 10:00,9,5,180,1.00001,2\na,2021-03-21 11:00,9,2,1,3.00001,4\n",
        "7-1-FastGPS.csv",
    )
    locations = "DeployID,Date,Type,Quality,Latitude,Longitude\n"
    saved(
        f"{locations}a,2021-03-21 10:00:02,FastGPS,9,1,2\na,2021-03-21 11:00:02,FastGPS,9,3,4\n",
        "7-1-Locations.csv",
    )
    assert read(tmp_path)[["lat", "satellites"]].to_numpy().tolist() == [[3.00001, 7]]


def test_a_good_copy_of_a_marked_row_is_used(fixes_of):
    assert len(fixes_of("time,lon,lat,crc\n2021-03-21,1,2,Fail\n2021-03-21,1,2,OK\n")) == 1


def test_the_account_names_what_was_passed_over(saved):
    rows = [f"a,2021-03-21 1{n}:00,10.5,60.25,f,{n % 2},true" for n in range(4)]
    account = read_rows(saved("\n".join(["id,time,lon,lat,sex,dubious,visible", *rows]))).account()
    assert "  validity: visible\n  of each animal: sex\n  not used: dubious\n" in account
