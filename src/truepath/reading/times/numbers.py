"""Times written as numbers: spreadsheet days, Unix seconds, run-together digits, or a column a field."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from truepath.arrays import Floats
from truepath.reading import cells
from truepath.reading.columns import names
from truepath.reading.table import Table
from truepath.reading.times import dates
from truepath.reading.times.dates import DateOrderError, Durations, Parts

_DAY = 86400.0
# Numbers are taken for dates only from 1980 to 2060, in which the ways of counting do not overlap.
_SECONDS = 315_532_800, 2_840_140_800
_SPREADSHEET_1970 = 25569
_FIRST_SPREADSHEET_DAY = _SPREADSHEET_1970 + _SECONDS[0] / _DAY


def holds_numbers(table: Table, header: str) -> bool:
    column = table.columns[header]
    if not pa.types.is_string(column.type):
        return cells.is_numeric(column)
    sample = column.drop_null()
    sample = sample.take(np.arange(0, len(sample), len(sample) // 100 + 1))
    # Most such columns hold times with colons, and trying every way of writing a number is slow.
    if 2 * sum(":" in cell for cell in sample.to_pylist()) >= len(sample):
        return False
    return bool(2 * np.isfinite(cells.numbers(sample, table.thousands)).sum() > cells.filled(sample).sum())


def from_count(values: Floats, dated: bool, expected: bool) -> Parts:
    """The dates that numbers stand for, if the header (`dated`) or the context (`expected`) says they do."""
    no_clock = np.broadcast_to(np.timedelta64("NaT", "us"), len(values))
    nothing = Parts(np.broadcast_to(np.datetime64("NaT", "us"), len(values)), no_clock, no_clock)
    if not (dated or expected) or not len(known := values[~np.isnan(values) & ((values > 0) | (not dated))]):
        return nothing
    values = np.where(values > 0, values, np.nan)
    low, high = np.quantile(known, [0.05, 0.95] if dated else [0, 1], method="nearest")
    if any(low / 10**digits >= 1980 and high / 10**digits < 2060 for digits in (4, 6, 8, 10)):
        digits = pa.array(np.where(values < 1e15, values, np.nan), from_pandas=True)
        parts = dates.parse(digits.cast(pa.int64(), safe=False))
        if np.isnat(parts.day).sum() <= np.isnan(values).sum() + len(known) // 10:
            return parts
    for per_second in (1, 1e3, 1e6, 1e9):
        if _SECONDS[0] <= low / per_second and high / per_second < _SECONDS[1]:
            return dates.from_instants(np.datetime64(0, "us") + dates.microseconds(values / per_second), True)
    # Under a plain header such as `time`, round numbers in this range may as well be seconds of the day.
    like_days = low >= _FIRST_SPREADSHEET_DAY and high < 2 * _FIRST_SPREADSHEET_DAY
    if like_days and (dated or not _is_rounded(known, 3)):
        return dates.from_instants(np.datetime64(0, "us") + _days(values, _SPREADSHEET_1970))
    return nothing


def six_digit_dates(column: pa.Array, values: Floats, counted: Parts) -> pa.Array | None:
    """Numbers such as 100321 as the text 10-03-21, unless the days `counted` from them fit better."""
    known = values[~np.isnan(values)]
    if not (len(known) and _is_rounded(known, 0) and known.min() > 10_100 and known.max() < 1e6):
        return None
    padded = pc.any(pc.starts_with(cells.text(column), "0")).as_py()
    one_year = len(np.unique(known)) > 2 and len(np.unique(known % 100)) == 1
    if not (padded or one_year or np.isnat(counted.day).all()):
        return None
    digits = pc.utf8_lpad(pa.array(values, from_pandas=True).cast(pa.int64()).cast(pa.string()), 6, "0")
    return pc.replace_substring_regex(digits, r"(..)(..)(..)", r"\1-\2-\3")


def time_of_day(table: Table, header: str) -> Parts | None:
    """A column read as the time of day, or None if it holds dates in an order that nothing settles."""
    column = table.columns[header]
    if not holds_numbers(table, header):
        if pa.types.is_string(column.type):
            column = pc.replace_substring_regex(column, r"^\s*(\d\d?)[-. ](\d\d)[-. ](\d\d)\s*$", r"\1:\2:\3")
        try:
            return dates.parse(column, table.options.date_order)
        except DateOrderError:
            return None
    values = table.numbers(header)
    parts = from_count(values, dated=False, expected=True)
    known = values[~np.isnan(values)]
    if not len(known) or known.min() < 0 or "hour" in names.roles(header):
        return parts
    if known.max() < 1:
        return parts._replace(clock=_days(values))
    if _is_rounded(known, 0) and known.max() <= 24:
        return parts._replace(clock=dates.microseconds(values * 3600))
    if _is_rounded(known, 0) and 100 <= known.max() < 240000:
        digits = values * 100 if known.max() < 2400 else values
        hour, minute, second = digits // 10000, digits // 100 % 100, digits % 100
        if not ((minute >= 60) | (second >= 60)).any():
            return parts._replace(clock=dates.microseconds(hour * 3600 + minute * 60 + second))
    return parts


def from_fields(table: Table) -> tuple[Parts, list[str]] | None:
    """Days from columns of year, month and day, or of year and day of the year."""
    year, month, day, ordinal = (table.column(role) for role in ("year", "month", "day", "day_of_year"))
    if year and month and day:
        used = [year, month, day]
    elif year and ordinal:
        used = [year, ordinal]
    else:
        return None
    years = table.numbers(year)
    years = np.where(years < 100, years + np.where(years < 69, 2000, 1900), years)
    years = np.where((years > 0) & (years < 1e4), years, np.nan)
    if len(used) == 2:
        days = table.numbers(used[1])
        start = (years - 1970).astype("m8[Y]") + np.datetime64("1970")
        return dates.from_instants(start + _days(np.where((days >= 1) & (days < 367), days, np.nan), 1)), used
    fields = [pa.array(years, from_pandas=True), *(table.columns[header] for header in used[1:])]
    texts = [pc.replace_substring_regex(cells.text(field), r"\.0*$", "") for field in fields]
    return dates.parse(pc.binary_join_element_wise(*texts, "-"), "ymd"), used


def clock_from_fields(table: Table) -> tuple[Durations, list[str]] | None:
    """Times of day from columns of hour, minute and second."""
    seconds, used = np.zeros(len(table)), []
    for role, size, limit in (("hour", 3600, 24), ("minute", 60, 60), ("second", 1, 60)):
        if (header := table.column(role)) is None:
            break
        values = table.numbers(header)
        seconds += np.where((values >= 0) & (values <= limit), values, np.nan) * size
        used.append(header)
    return (dates.microseconds(seconds), used) if used and not np.isnan(seconds).all() else None


def _is_rounded(values: Floats, decimals: int) -> bool:
    values = values[np.abs(values) < 1e9]
    return bool((np.abs(values - np.round(values, decimals)) < 1e-10).all())


def _days(values: Floats, origin: float = 0) -> Durations:
    """Days as durations, to the second or millisecond as their decimals allow."""
    seconds = (np.where(np.abs(values) < 1e6, values, np.nan) - origin) * _DAY
    return dates.microseconds(np.round(seconds, 0 if _is_rounded(values, 8) else 3))
