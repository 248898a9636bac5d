"""Cells of dates and times, split into day, time of day and offset from UTC. Any part may be missing."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from truepath.arrays import Floats
from truepath.reading import cells
from truepath.reading.days import YEARS, settle_order, spelling

Instants = NDArray[np.datetime64]
Durations = NDArray[np.timedelta64]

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

    def refines(self, old: "Parts") -> bool:
        """Whether these add the time of day to bare dates, or the seconds that a spreadsheet cut off."""
        if not old.has_clock:
            return self.has_clock
        close = abs(self.day + self.clock - (old.day + old.clock)) <= _MINUTE
        return self.has_seconds and bool(close[~np.isnat(old.day + old.clock)].all())


def from_instants(instants: Instants, zoned: bool = False) -> Parts:
    day = instants.astype("M8[D]").astype("M8[us]")
    clock = instants - day
    implausible = (day < np.datetime64(str(YEARS.start))) | (day >= np.datetime64(str(YEARS.stop)))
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
    spellings = [spelling(text) for text in rest.values]
    order = settle_order(spellings, rest, order, usual_order)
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
