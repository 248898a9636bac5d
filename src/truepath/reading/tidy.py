"""The short cut for a DataFrame that already is a table of fixes.

A fit of a short track takes less time than reading it would. These checks are cheap, and pass only a
frame that reading would leave as it is. Any doubt sends the frame the long way.
"""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from truepath import limits
from truepath.arrays import Flags
from truepath.reading import cells
from truepath.reading.animals import plain_ids
from truepath.reading.counts import FIRST_SPREADSHEET_DAY
from truepath.reading.days import YEARS
from truepath.reading.options import SENSORS
from truepath.reading.positions import within_degrees
from truepath.reading.precision import NUMBER_COLUMNS
from truepath.reading.sensors import CLASS_LABELS

_PLAIN = {"id", "time", "sd_east", "sd_north"}
_READ_BEFORE = {*_PLAIN, *NUMBER_COLUMNS, "sensor", "class", "file", "line"}
_UTC = pd.DatetimeTZDtype("us", "UTC")
_YEARS = np.array([str(YEARS.start), str(YEARS.stop)], "M8[us]").view(np.int64)


def already_tidy(frame: pd.DataFrame) -> pd.DataFrame | None:
    """The frame as fixes, or None if it needs reading."""
    names = set(frame.columns.tolist())
    axes = ["lon", "lat"] if "lon" in names else ["x", "y"] if "y" in names else ["x"]
    read_before = {"file", "line"} <= names
    if not {"time", *axes} <= names <= {*axes, *(_READ_BEFORE if read_before else _PLAIN)}:
        return None
    if type(frame) is not pd.DataFrame or frame.index.names != [None] or len(names) != frame.shape[1]:
        return None
    columns: dict[Any, pd.Series] = dict(frame.items())
    if not 0 < len(frame) <= limits.MAX_INPUT_ROWS or not _errors_are_tidy(columns):
        return None
    time, geographic = _tidy_time(columns["time"]), "lon" in names
    if time is None or any(columns[axis].dtype != np.float64 for axis in axes):
        return None
    calendar = time.dtype == _UTC
    ticks = time.to_numpy("M8[us]").view(np.int64) if calendar else time.to_numpy()
    values = [columns[axis].to_numpy() for axis in axes]
    new_animal = _animal_changes(columns["id"]) if "id" in names else np.False_
    if not (
        _are_times(ticks, calendar, geographic)
        and _are_places(values, geographic, must_exceed_degrees=calendar and not read_before)
        and new_animal is not None
        and _in_order(ticks, values, new_animal)
    ):
        return None
    frame = frame if time is columns["time"] else frame.assign(time=time)
    return frame if frame.index.equals(pd.RangeIndex(len(frame))) else frame.reset_index(drop=True)


def _tidy_time(time: pd.Series) -> pd.Series | None:
    if time.dtype in (_UTC, np.float64):
        return time
    if time.dtype == np.int64:
        return time.astype(float)
    if isinstance(time.dtype, np.dtype | pd.DatetimeTZDtype) and time.dtype.kind == "M":
        utc: pd.Series = time.dt.tz_convert("UTC") if time.dt.tz else time.dt.tz_localize("UTC")
        return pd.Series(utc.dt.as_unit("us"))
    return None


def _are_times(ticks: Any, calendar: bool, geographic: bool) -> bool:
    first, last = ticks.min(), ticks.max()
    if calendar:
        return bool(_YEARS[0] <= first and last < _YEARS[1])
    return bool(np.isfinite([first, last]).all() and not (geographic and first >= FIRST_SPREADSHEET_DAY))


def _are_places(values: list[Any], geographic: bool, must_exceed_degrees: bool) -> bool:
    ranges = np.array([(axis.min(), axis.max()) for axis in values])
    if not np.isfinite(ranges).all():
        return False
    if len(values) == 1:
        return True
    if not values[0].all() and not values[1][values[0] == 0].all():
        return False
    if geographic:
        return bool((np.abs(ranges).max(axis=1) <= (180, 90)).all())
    return not (must_exceed_degrees and within_degrees(*ranges))


def _errors_are_tidy(columns: dict[Any, pd.Series]) -> bool:
    for name, vocabulary in (("sensor", SENSORS), ("class", CLASS_LABELS)):
        if name in columns and (
            "sensor" not in columns
            or columns[name].dtype != "str"
            or not set(pc.unique(pa.array(columns[name].array)).to_pylist()) <= {None, *vocabulary[1:]}
        ):
            return False
    for name in columns.keys() & NUMBER_COLUMNS:
        if columns[name].dtype != np.float64:
            return False
        values = columns[name].to_numpy()
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        if not (np.isfinite(high) and (low > 0 or name == "orientation" or (low == 0 and "semi" in name))):
            return False
    return True


def _animal_changes(ids: pd.Series) -> Flags | np.bool_ | None:
    """Where the next row is another animal's, if the ids are clean text in sorted runs."""
    if ids.dtype != "str":
        return None
    text = pa.array(ids.array)
    if text.null_count:
        return None
    changes = cells.flags(pc.not_equal(text[1:], text[:-1]))
    heads = text.take(np.append(0, np.flatnonzero(changes) + 1))
    ids_seen = heads.to_pylist()
    if len(heads) == len(text) > 1 or any(map(cells.is_missing, ids_seen)):
        return None  # The ids may be row numbers, or blanks.
    return changes if ids_seen == sorted(plain_ids(cells.labels(pa.array(ids_seen)).values)) else None


def _in_order(ticks: Any, values: list[Any], new_animal: Flags | np.bool_) -> bool:
    """Whether each animal's times rise, and fixes at one instant differ and are sorted by position."""
    rows = np.flatnonzero((ticks[1:] <= ticks[:-1]) & ~new_animal)
    if not len(rows):
        return True
    x, y = values[0], values[-1]
    moves_on = (x[rows + 1] > x[rows]) | ((x[rows + 1] == x[rows]) & (y[rows + 1] > y[rows]))
    return bool((moves_on & (ticks[rows + 1] == ticks[rows])).all())
