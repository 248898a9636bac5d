"""Any table gives fixes or a clear error, and what is written reads back."""

import contextlib
import csv
import datetime as dt
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from truepath.errors import InputError
from truepath.outputs.formats import write_csv
from truepath.reading import read, read_rows, read_times
from truepath.reading.columns.names import NAMES

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)

KNOWN = sorted({name for lines in NAMES.values() for line in lines for name in line.split()[:2]})
ODD = st.sampled_from(
    ["", "NA", "0", "-1", "3", "A", "G", "inf", "1e400", "1,5", "12:30", "1/2/21", "44276.60417", "=1", "٣"]
)
INSTANTS = st.datetimes(dt.datetime(1990, 1, 1), dt.datetime(2050, 1, 1))
CELLS = ODD | st.text(max_size=6) | st.floats().map(str) | st.datetimes().map(str)
LIKELY = {"time": INSTANTS.map(str), "lon": st.floats(-180, 360).map(str), "lat": st.floats(-90, 90).map(str)}


@st.composite
def tables(draw):
    core = draw(st.sampled_from([["time", "lon", "lat"], ["time", "lon", "lat"], ["time", "x", "y"], []]))
    headers = core + draw(st.lists(st.sampled_from(KNOWN), max_size=4))
    row = st.tuples(*(st.one_of(*[LIKELY.get(header, ODD)] * 2, CELLS) for header in headers))
    likely_row = st.tuples(*(LIKELY.get(header, ODD) for header in headers))
    return [headers, *draw(st.lists(likely_row | row, max_size=6))]


def as_text(table, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(table)
    return text.getvalue().encode()


def assert_sound(reading):
    fixes = reading.fixes
    assert reading.account()
    assert (reading.rows["used"] == (reading.rows["reason"] == "")).all()
    assert len(fixes) == reading.rows["used"].sum()
    assert not fixes.filter(["id", "time", "lon", "lat", "x", "y"]).isna().any(axis=None)
    assert not np.isinf(fixes.select_dtypes(float)).any(axis=None)
    assert fixes.set_index(["id", "time"]).index.is_monotonic_increasing
    if "lon" in fixes:
        assert (fixes["lon"].abs() <= 180).all()
        assert (fixes["lat"].abs() <= 90).all()


@reusing_files
@given(tables(), st.sampled_from(",;\t"))
def test_any_table_gives_fixes_or_a_clear_error(saved, table, separator):
    path = saved(as_text(table, separator))
    for source in (path, pd.DataFrame(table[1:], columns=table[0])):
        with contextlib.suppress(InputError):
            assert_sound(read_rows(source))
        with contextlib.suppress(InputError):
            assert read_times(source)["time"].notna().all()
        with contextlib.suppress(InputError):
            assert_sound(read_rows(saved("time,lon,lat\n2021-03-21,1,2", "3.csv"), deployments=source))


@reusing_files
@given(st.sampled_from([b"", b"time,lon,lat\n", b"\xff\xfe", b"\x1f\x8b", b"<gpx>"]), st.binary(max_size=60))
def test_any_bytes_give_fixes_or_a_clear_error(saved, start, rest):
    with contextlib.suppress(InputError):
        assert_sound(read_rows(saved(start + rest)))


@reusing_files
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["007", "=a", "'+b", 'c,"d"', "é"]),
            INSTANTS,
            st.floats(-180, 180),
            st.floats(1, 90),
        ),
        min_size=1,
        max_size=8,
    )
)
def test_what_is_written_reads_back_exactly(tmp_path, rows):
    write_csv(pd.DataFrame(rows, columns=["id", "time", "lon", "lat"]), tmp_path / "fixes.csv")
    fixes = read(tmp_path / "fixes.csv")
    assert fixes.iloc[:, :4].to_numpy().tolist() == [
        [i, t.replace(tzinfo=dt.UTC), x, y] for i, t, x, y in sorted(set(rows))
    ]
