import csv

import numpy as np
import pandas as pd
import pytest

from truepath.outputs.formats import write_csv


@pytest.fixture
def written(tmp_path):
    def cells(columns):
        write_csv(pd.DataFrame(columns), tmp_path / "out.csv")
        with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file))

    return cells


@pytest.mark.parametrize("fraction", ["", ".250", ".000001"])
def test_times_are_utc_with_the_decimals_that_they_need(written, fraction):
    times = pd.to_datetime([f"2021-03-21 15:30:00{fraction}+01:00", None])
    assert written({"time": times, "n": [1, 2]})[1:] == [[f"2021-03-21T14:30:00{fraction}Z", "1"], ["", "2"]]


def test_numbers_are_exact_and_blanks_blank(written):
    rows = written({"x": [0.1 + 0.2, -1e-300, np.nan], "used": [True, False, True], "note": ["a", None, "b"]})
    assert rows[1:] == [["0.30000000000000004", "true", "a"], ["-1e-300", "false", ""], ["", "true", "b"]]


def test_no_spreadsheet_runs_the_text(written):
    rows = written({"=h": ["=1+1", "@a", "-x", "'+b", "-1.5", 'a,"b"\nc']})
    assert [cell for (cell,) in rows] == ["'=h", "'=1+1", "'@a", "'-x", "''+b", "-1.5", 'a,"b"\nc']


def test_a_table_with_no_rows(written):
    assert written({"id": pd.Series([], dtype=str), "time": pd.to_datetime([], utc=True)}) == [["id", "time"]]
