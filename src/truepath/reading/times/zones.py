"""Time zones: a cell's own offset, or else its header's, or else --time-zone, or else the file's, or UTC."""

import contextlib
import datetime as dt
import re

import numpy as np
import pandas as pd

from truepath.arrays import Flags
from truepath.errors import InputError
from truepath.reading import cells
from truepath.reading.columns import names
from truepath.reading.options import time_zone, utc_offset
from truepath.reading.table import Table
from truepath.reading.times.dates import Durations, Instants, Parts, microseconds

_REMEDY = "Say which zone, with --time-zone and a name such as America/Denver or an offset such as -07:00."
# In brackets: an abbreviation such as ART or MEZ, or a zone's everyday name.
_ZONE_REMARK = re.compile(
    r"[(\[]\s*((?!GMT|GPS)[A-Z]{2,4}[TZ]\s*[)\]]|(?i:alaska|pacific|mountain|central|eastern|western|atlantic|hawaii))"
)


def is_local(header: str) -> bool:
    pattern = rf"local|lmt|(^|[\W_]|time|date|stamp)({names.LOCAL_TIME})([\W_]|$)"
    return bool(re.search(pattern, header.lower()) or _ZONE_REMARK.search(header))


def is_stated(header: str) -> bool:
    return _stated_zone(header) is not None


def preference(header: str) -> int:
    """Columns that state their zone go first, and local ones last."""
    return 2 if is_local(header) else 0 if is_stated(header) else 1


def to_utc(table: Table, parts: Parts, headers: list[str]) -> tuple[Instants, Flags | None, str]:
    """The instants, those lost to a clock change, and how the zone was known."""
    wall = parts.day + np.where(np.isnat(parts.clock), np.timedelta64(0, "us"), parts.clock)
    open_rows = np.isnat(parts.offset) & ~np.isnat(wall)
    instants = wall - parts.offset
    if not open_rows.any():
        return instants, None, "zone as written"
    zone, how = _zone(table, parts, headers, open_rows)
    if isinstance(zone, dt.tzinfo):
        rows = slice(None) if open_rows.all() else open_rows
        instants[rows] = _localised(wall[rows], zone)
    else:
        instants[open_rows] = (wall - zone)[open_rows]
    return instants, open_rows & np.isnat(instants), how


def _zone(table: Table, parts: Parts, headers: list[str], rows: Flags) -> tuple[dt.tzinfo | Durations, str]:
    """The zone of these rows, or each row's offset, and how it is known."""
    for header in reversed(headers):
        if (zone := _stated_zone(header)) is not None:
            return zone, str(zone)
        if is_local(header):
            break
    if (name := table.options.time_zone) is not None:
        return time_zone(name), name
    for title in (" ".join(row) for row in table.preamble):
        if match := re.match(r"(?i)\W*time ?zone\W*(\w.*?)\s*$", title):
            if (zone := _stated_zone(match[1])) is None:
                raise InputError(f"{table.name}: its title gives the time zone as {match[1]!r}. {_REMEDY}")
            return zone, f"{zone}, from the title"
    zones = table.column("time_zone")
    if parts.local or any(map(is_local, headers)) or table.facts.get("times") == "local":
        if zones and not np.isnat((offsets := _offsets(table, zones))[rows]).any():
            table.used.add(zones)
            return offsets, f"offset from {zones}"
        if "times" in table.facts:
            raise InputError(f"{table.name} has times in the zone that its collar was set to. {_REMEDY}")
        raise InputError(table.fault(int(rows.argmax()), headers[-1], f"is a local time. {_REMEDY}"))
    if zones:
        other = cells.labels(table.columns[zones]).each(_is_not_utc, bool) & ~np.isnat(parts.day)
        if other.any():
            raise InputError(table.fault(int(other.argmax()), zones, f"suggests local times. {_REMEDY}"))
    return dt.UTC, "taken as UTC"


def _offsets(table: Table, header: str) -> Durations:
    """A column of offsets such as -7, 5.5 or +02:00. All are NaT if their sign seems to be reversed."""
    hours = table.numbers(header)
    written = cells.labels(table.columns[header]).each(utc_offset, "m8[us]") / np.timedelta64(1, "h")
    hours = np.where(np.abs(hours) <= 14, hours, written)
    # ATS's own reports count hours west of Greenwich as positive.
    if lon := table.column("lon"):
        solar = table.numbers(lon) / 15
        if 2 * ((np.abs(hours + solar) < 2) & (np.abs(hours) > 2)).sum() > np.isfinite(solar).sum():
            hours[:] = np.nan
    return microseconds(hours * 3600)


def _is_not_utc(label: str) -> bool:
    return not cells.is_missing(label) and bool(re.sub(r"utc|gmt|etc|z|[\W0]", "", label.lower()))


def _stated_zone(text: str) -> dt.tzinfo | None:
    """The zone that a text gives as an offset from UTC, or by a name such as Europe/Oslo."""
    if match := re.search(r"(?i:(utc|gmt)( ?[+-]\d\d?(:?\d\d)?)?)|[A-Z][a-z]+(/[A-Z][\w-]+)+", text):
        with contextlib.suppress(InputError):
            return time_zone(match[0])
    return None


def _localised(wall: Instants, zone: dt.tzinfo) -> Instants:
    if (offset := zone.utcoffset(None)) is not None:
        return wall - np.timedelta64(offset)
    index = pd.DatetimeIndex(wall)
    aware = index.tz_localize(zone, ambiguous="NaT", nonexistent="NaT")
    # The hour that comes twice in autumn can be placed only by the order of the rows.
    if aware.hasnans and aware.dropna().is_monotonic_increasing:
        with contextlib.suppress(ValueError):
            aware = index.tz_localize(zone, ambiguous="infer", nonexistent="NaT")
    return aware.tz_convert(None).to_numpy()
