import pandas as pd
import pytest

from truepath.errors import InputError
from truepath.reading import read_times

TIMES = [
    pd.Timestamp("2021-03-22 10:00Z"),
    pd.Timestamp("2021-03-21 10:00Z"),
    pd.Timestamp("2021-03-21 10:00Z"),
]


def test_a_table_of_dives_keeps_its_rows_and_columns(saved):
    text = """
        Dives
        DeployID;Start;Depth;Code;Shape
        007;10:00:00 22-Mar-2021;-12.5;01;U

        007;10:00:00 21-Mar-2021;;02;'=V
        007;10:00:00 21-Mar-2021;3;03;
    """
    table = read_times(saved(text))
    assert list(table) == ["id", "time", "DeployID", "Start", "Depth", "Code", "Shape"]
    assert table["time"].tolist() == TIMES
    assert table[["id", "Depth", "Code", "Shape"]].fillna({"Depth": 0, "Shape": ""}).to_numpy().tolist() == [
        ["007", -12.5, "01", "U"],
        ["007", 0, "02", "=V"],
        ["007", 3, "03", ""],
    ]


def test_a_dataframe_keeps_its_types():
    frame = pd.DataFrame({"id": [1, 2, 3, 4], "time": [4, 3, 2, 1], "deep": [True] * 4}, index=[9, 8, 7, 6])
    expected = frame.astype({"id": str, "time": float}).reset_index(drop=True)
    pd.testing.assert_frame_equal(read_times(frame), expected)


def test_times_alone(saved):
    table = read_times(
        saved("Time\n22/03/2021 11:00\n21/03/2021 11:00\n21/03/2021 11:00\n"), time_zone="+01:00"
    )
    assert table.to_dict("list") == {"time": TIMES}
    assert read_times(saved("time\n1616407200\n"), calendar=True)["time"][0] == TIMES[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,time\na,2021-03-21\na,\n", "line 3"),
        ("id,time\na,1\n,2\n", "line 3 names no animal"),
        ("id,when\na,1\n", "--time"),
    ],
)
def test_no_row_is_silently_lost(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_times(saved(text))
