import pandas as pd
import pytest

from truepath.errors import InputError
from truepath.reading import read_rows

FIXES = """
    name,ptt,time,lon,lat
    a,007,2021-02-28 12:00,1,1
    a,007,2021-03-01 12:00,1,2
    b,007,2021-03-20 23:00,1,3
    b,007,2021-03-25 12:00,1,4
    b,007,2021-05-01 12:00,1,5
    b,8,2021-05-01 12:00,1,6
"""


@pytest.mark.parametrize(
    "deployments",
    [
        "tag,animal,start,end\n7,ada,2021-03-01,2021-03-20\n7,bo,2021-04-01 08:00,\n",
        "PTT;Animal ID;Start date;End date\n007;bo;01/04/2021;\n007;ada;01/03/2021;20/03/2021\n",
        "tag-id,animal-id,deploy-on-date,deploy-off-date\n"
        "7,ada,2021-03-01 12:00,2021-03-20 23:00\n7,bo,2021-04-01,\n",
    ],
)
def test_a_reused_tag(saved, deployments):
    reading = read_rows(saved(FIXES), deployments=saved(deployments, "deployments.csv"))
    assert reading.fixes[["id", "lat"]].to_numpy().tolist() == [["ada", 2], ["ada", 3], ["bo", 5]]
    assert "outside every deployment: 3" in reading.account()
    assert [path.name for path in reading.files] == ["track.csv", "deployments.csv"]


def test_a_file_named_after_its_tag_changes_hands_within_a_day(saved):
    day = pd.Timestamp("2021-03-20")
    deployments = pd.DataFrame(
        {"tag": "T1", "animal": ["ada", "bo"], "start": [None, day + pd.Timedelta("12h")], "end": [day, None]}
    )
    path = saved("time,lon,lat\n2021-03-20 06:00,1,1\n2021-03-20 18:00,1,2\n", "T1.csv")
    assert read_rows(path, deployments=deployments).rows["id"].tolist() == ["ada", "bo"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("7,ada,2021-03-01,2021-04-20\n7,bo,2021-04-01,", "line 3: tag 7 goes on bo while still on ada"),
        ("7,ada,2021-03-01,2021-02-01", "line 2: the end is before the start"),
        ("7,ada,2021-03-01,soon", "line 2: 'soon'"),
    ],
)
def test_faulty_tables(saved, rows, message):
    with pytest.raises(InputError, match=message):
        read_rows(saved(FIXES), deployments=saved(f"tag,animal,start,end\n{rows}\n", "deployments.csv"))


def test_reference_data_needs_no_dates_but_may_not_hide_them(saved):
    fixes, undated = saved(FIXES), "tag-id,animal-id,animal-taxon\n7,ada,Ciconia ciconia\n"
    assert read_rows(fixes, deployments=saved(undated, "reference.csv")).fixes["id"].tolist() == ["ada"] * 5
    with pytest.raises(InputError, match="needs the columns tag, animal, start and end"):
        read_rows(fixes, deployments=saved("tag,animal,tagging date\n7,ada,2021-03-01\n", "reference.csv"))
