"""Cells of dates and times, split into day, time of day and offset from UTC. Any part may be missing.

Days are few even in a long file, so each distinct spelling is worked out in Python. The order of day and
month is a fact about the whole column: it is the one order in which every date exists.
"""

import datetime as dt
import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from truepath.arrays import Floats
from truepath.reading import cells
from truepath.reading.columns import names
from truepath.reading.options import DATE_ORDERS, utc_offset

type Instants = NDArray[np.datetime64]
type Durations = NDArray[np.timedelta64]

_CLOCK = (
    r"^(?P<before>|.*?\D)(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d?)(?:[.,:](?P<fraction>\d+))?)?"
    r"\s*(?P<half>[AaPp]\.?[ \x{a0}]?[Mm]\b\.?)?(?P<after>.*)$"
)
_WITHOUT_COLONS = (
    (r"^(\d{8})[T _]?(\d\d)(\d\d)(\d\d)(\D.*)?$", r"\1 \2:\3:\4\5"),
    (r"^(\d{8})[T _]?(\d\d)(\d\d)$", r"\1 \2:\3"),
    (r"^(\d{8})[T _]?(\d\d)$", r"\1 \2:00"),
    (r"^([^:]{8,}[ T_])(\d\d?)[-. ](\d\d)[-. ](\d\d)$", r"\1\2:\3:\4"),
)
_MINUTE = np.timedelta64(1, "m")
# Spreadsheets give a bare time of day a date in 1899 or 1900, and tags write year 0 or 9999 for none.
_YEARS = range(1901, 2200)
_MONTHS = (
    "jan ene gen", "feb fev", "mar mrz mrt", "apr avr abr", "may mai mei maj", "jun juin",
    "jul juil", "aug aou ago", "sep set", "oct okt out", "nov", "dec dez dic des",
)  # fmt: skip
_FILLER = re.compile(r"t|st|nd|rd|th|of|at|z|utc|gmt|(mon|tue|wed|thu|fri|sat|sun)[a-z]*")


class Parts(NamedTuple):
    """What each cell says, with NaT for what it does not."""

    day: Instants
    clock: Durations
    offset: Durations
    order: str = ""  # The order of day and month, where it matters.
    local: bool = False  # Some cells name a zone, such as CST, that stands for several offsets.

    @property
    def has_clock(self) -> bool:
        return bool(self.clock[~np.isnat(self.clock)].astype(np.int64).any())

    @property
    def has_seconds(self) -> bool:
        return bool((self.clock[~np.isnat(self.clock)] % _MINUTE).astype(np.int64).any())

    def refines(self, old: Parts) -> bool:
        """Whether these add the time of day to bare dates, or the seconds that a spreadsheet cut off."""
        if not old.has_clock:
            return self.has_clock
        close = abs(self.day + self.clock - (old.day + old.clock)) <= _MINUTE
        return self.has_seconds and bool(close[~np.isnat(old.day + old.clock)].all())


def from_instants(instants: Instants, zoned: bool = False) -> Parts:
    day = instants.astype("M8[D]").astype("M8[us]")
    clock = instants - day
    implausible = (day < np.datetime64(str(_YEARS.start))) | (day >= np.datetime64(str(_YEARS.stop)))
    day[implausible] = np.datetime64("NaT", "us")
    return Parts(day, clock, np.full(len(day), 0 if zoned else "NaT", "m8[us]"))


def microseconds(seconds: NDArray[np.float64]) -> Durations:
    return np.round(np.where(np.abs(seconds) < 1e11, seconds, np.nan) * 1e6).astype("m8[us]")


def parse(column: pa.Array, order: str | None = None, usual_order: str | None = None) -> Parts:
    """Split a column of text or instants. `order` is the user's word, and `usual_order` the vendor's."""
    if pa.types.is_timestamp(column.type):
        instants = column.to_numpy(zero_copy_only=False).astype("M8[us]")
        return from_instants(instants, zoned=column.type.tz is not None)
    column = column.cast(pa.string())
    for zone in (None, "UTC"):
        try:
            # Arrow is slow to fail on a whole column, so a few cells go first.
            column[:20].cast(pa.timestamp("us", zone))
            return parse(column.cast(pa.timestamp("us", zone)))
        except pa.ArrowInvalid:
            continue
    clock, rest = _split_clock(cells.text(column))
    spellings = [_spelling(text) for text in rest.values]
    order = _settle_order(spellings, rest, order, usual_order)
    day = np.array([s.dates.get("") or s.dates.get(order) for s in spellings], "M8[us]")[rest.codes]
    offset = np.array([s.offset for s in spellings], "m8[us]")[rest.codes]
    shown = any(order in s.dates and s.dates.get("dmy") != s.dates.get("mdy") for s in spellings)
    return Parts(day, clock, offset, order if shown else "", any(s.local for s in spellings))


def on_24_hours(hour: Floats, half_day: pa.Array) -> Floats:
    """Whole hours, moved by the AM or PM that goes with each, if any does."""
    afternoon = cells.labels(half_day).each(
        lambda word: {"a": 0, "p": 12}.get(word[:1].lower(), np.nan), float
    )
    return np.where(np.isnan(afternoon) | (hour > 12), hour, hour % 12 + afternoon)


def _split_clock(text: pa.Array) -> tuple[Durations, cells.Labels]:
    """Each cell's time of day, and the rest of its text."""
    if not pc.all(pc.match_substring(text, ":")).as_py():
        for pattern, replacement in _WITHOUT_COLONS:
            text = pc.replace_substring_regex(text, pattern, replacement)
    found = pc.extract_regex(text, _CLOCK)
    before, hours, minutes, seconds, fraction, half, after = found.flatten()
    hour, minute = cells.numbers(hours), cells.numbers(minutes)
    second = cells.numbers(pc.binary_join_element_wise("0", seconds, ".", fraction, "0", ""))
    total = on_24_hours(hour, half) * 3600 + minute * 60 + second
    spoilt = cells.flags(pc.match_substring_regex(after, r"^[.,]\d+$"))  # Excel's 59:30.5 has lost its hour.
    valid = (total <= 86401) & (minute < 60) & (second < 61) & ~spoilt
    # A cell with an impossible time keeps it in its text, which then fails as a date, and is no midnight.
    rest = pc.if_else(valid, pc.binary_join_element_wise(before, after, "|"), text)
    return microseconds(np.where(valid, total, np.nan)), cells.labels(rest)


class DateOrderError(Exception):
    """The dates fit several orders, or none. `row` holds one that shows it."""

    def __init__(self, row: int, orders: list[str]) -> None:
        self.row, self.orders = row, orders


class Spelling(NamedTuple):
    dates: dict[str, dt.date]  # The date under each order in which it exists, or under "" if it needs none.
    offset: dt.timedelta | None
    local: bool


def _spelling(text: str) -> Spelling:
    """What a cell says once a bar has replaced its time of day."""
    before, bar, after = text.lower().partition("|")
    zone = re.match(r"\s*(z|utc|gmt)?\s?([+-]\d\d?(:?\d\d)?)?(?![\w/.-])", after)
    offset = utc_offset(zone[0]) if zone else None
    rest = f"{before} {after[zone.end() :] if zone and offset is not None else after}"
    if offset is None and re.search(r"\b(utc|gmt)\b", rest):
        offset = dt.timedelta(0)
    words = [names.key(word) for word in re.findall(r"[^\W\d_]+", rest)]
    local = bool(bar) and any(re.fullmatch(names.LOCAL_TIME, word) for word in words)
    words = [w for w in words if not _FILLER.fullmatch(w) and not re.fullmatch(names.LOCAL_TIME, w)]
    return Spelling(_dates(re.findall(r"\d+", rest), words), offset, local and offset is None)


def _dates(numbers: list[str], words: list[str]) -> dict[str, dt.date]:
    if len(numbers) == 1 and len(numbers[0]) == 8 and not words:
        numbers = [numbers[0][:4], numbers[0][4:6], numbers[0][6:]]
    if len(numbers) + len(words) != 3 or len(words) > 1 or max(map(len, numbers)) > 4:
        return {}
    if words:
        month = next(
            (n for n, starts in enumerate(_MONTHS, 1) if words[0].startswith(tuple(starts.split()))), 0
        )
        year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
        readings = {"": (year, str(month), day)}
    elif len(numbers[0]) == 4:
        readings = {"": (numbers[0], numbers[1], numbers[2])}
    else:
        a, b, c = numbers
        readings = {"dmy": (c, b, a), "mdy": (c, a, b), "ymd": (a, b, c)}
    return {order: date for order, reading in readings.items() if (date := _date(*reading))}


def _date(year: str, month: str, day: str) -> dt.date | None:
    full_year = int(year) + (0 if len(year) != 2 else 1900 if int(year) >= 69 else 2000)
    try:
        return dt.date(full_year, int(month), int(day)) if full_year in _YEARS else None
    except ValueError:
        return None


def _settle_order(spellings: list[Spelling], rest: cells.Labels, given: str | None, usual: str | None) -> str:
    open_dates = {code: s.dates for code, s in enumerate(spellings) if s.dates and "" not in s.dates}
    if not open_dates:
        return ""
    orders = [order for order in DATE_ORDERS if all(order in dates for dates in open_dates.values())]
    if not orders:
        first = next(order for order in DATE_ORDERS if order in next(iter(open_dates.values())))
        misfits = [code for code, dates in open_dates.items() if first not in dates]
        raise DateOrderError(int(np.isin(rest.codes, misfits).argmax()), [])
    if _half_swapped(spellings, [dates[orders[0]] for dates in open_dates.values()]):
        raise DateOrderError(int(np.isin(rest.codes, list(open_dates)).argmax()), [])
    if given in orders:
        return given
    # With two-digit years, taking the day for the year makes each day a year of its own.
    years = {order: len({dates[order].year for dates in open_dates.values()}) for order in orders}
    orders = [order for order in orders if years[order] == min(years.values())]
    unclear = [code for code, dates in open_dates.items() if len({dates[order] for order in orders}) > 1]
    if not unclear:
        return orders[0]
    if usual in orders:
        return usual
    # Dotted dates come in both orders. Three days in a row under one of them are months apart under another.
    if all("." in rest.values[code].partition("|")[0] for code in open_dates):
        for order in orders:
            days = {dates[order] for dates in open_dates.values()}
            if (max(days) - min(days)).days + 1 == len(days) >= 3:
                return order
    raise DateOrderError(int(np.isin(rest.codes, unclear).argmax()), orders)


def _half_swapped(spellings: list[Spelling], left_as_text: list[dt.date]) -> bool:
    """Whether a spreadsheet from another country took days up to the 12th for months, and left the rest."""
    converted = [s.dates[""] for s in spellings if "" in s.dates]
    if not converted or max(d.day for d in converted) > 12 or min(d.day for d in left_as_text) <= 12:
        return False
    as_read = converted + left_as_text
    swapped = [date.replace(month=date.day, day=date.month) for date in converted] + left_as_text
    return max(swapped) - min(swapped) < max(as_read) - min(as_read)
