"""Vendors' text reports. Each holds one good fix, at 10.5 E, 60.25 N, at 14:30 on 21 March 2021."""

import pandas as pd
import pytest

from truepath.reading import read_rows

# Each report, the id and line of its fix, and the reasons of its other records.
REPORTS = {
    "PathTrack": (
        """
*********
PathTrack Archival Tracking System Results File
*********
21,03,21,14,30,00,52200.00,6,60.25,10.5,12.0,-1.5,0.000002,4.1
21,03,21,15,30,00,55800.00,0,0.000000,0.000000,0.0,9999.999,9999.999,4.1
""",
        ["track", 5],
        ["no position"],
    ),
    "Lotek": (
        """
    CRC         Date          Time       Latitude      Longitude        Fix     Alt(m)
ID 900201:  Msg {1}  GPS {Total = 1   OK = 0   Fail = 1}
   Fail,  19/07/2019,  04:10:08 PM,    12.4000000,   101.3000000,        3D,     9100
ID 900202:  Msg {1}  GPS {Total = 1   OK = 1   Fail = 0}
     OK,  21/03/2021,  02:30:00 PM,    60.2500000,    10.5000000,        3D,      120
""",
        ["900202", 6],
        ["failed its checksum"],
    ),
    "Argos PRV": (
        """
00999 90010   2  1 K
      2021-03-21 09:31:00  1         00
00999 90010   2  1 K B 2021-03-21 14:30:00  60.250   10.500  0.000 401650000
      2021-03-21 14:31:00  1         00
""",
        ["90010", 4],
        ["no time"],
    ),
    "Argos DIAG": (
        """
 90010  Date : 21.03.21 09:31:00  LC : Z  IQ : 00
      Lat1 : ???????  Lon1 : ????????  Lat2 : ???????  Lon2 : ????????
 90010  Date : 21.03.21 14:30:00  LC : B  IQ : 00
      Lat1 : 60.250N  Lon1 :  10.500E  Lat2 : 55.000N  Lon2 :  30.000E
      Nb mes : 002  Nb mes>-120dB : 000  Best level : -126 dB
""",
        ["90010", 4],
        ["no position"],
    ),
}


@pytest.mark.parametrize(("text", "source", "reasons"), REPORTS.values(), ids=REPORTS)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_report(saved, text, source, reasons, end):
    reading = read_rows(saved(text.replace("\n", end).encode()))
    assert reading.fixes[["id", "line", "time", "lon", "lat"]].to_numpy().tolist() == [
        [*source, pd.Timestamp("2021-03-21 14:30Z"), 10.5, 60.25]
    ]
    assert reading.rows["reason"][~reading.rows["used"]].tolist() == reasons
