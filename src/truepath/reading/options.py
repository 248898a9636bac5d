"""What a user may say about their files. Nothing needs saying unless a message asks for it."""

import datetime as dt
import functools
import os
import re
import zoneinfo
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import pandas as pd

from truepath.errors import InputError

type Item = str | os.PathLike[str] | pd.DataFrame
type Source = Item | Sequence[Item]

DATE_ORDERS = ("dmy", "mdy", "ymd")
SENSORS = (
    *("", "argos", "gps", "fastloc", "light", "known"),
    *("vhf", "atlas", "sigfox", "acoustic", "network", "sighting", "other"),
)
_SETTINGS = ("sd_unit", "date_order", "time_zone", "crs", "deployments")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Columns by name, then how to understand them. docs/input.md describes each."""

    id: str | None = None
    time: str | None = None
    date: str | None = None
    lon: str | None = None
    lat: str | None = None
    x: str | None = None
    y: str | None = None
    sensor: str | None = None
    argos_class: str | None = None
    semi_major: str | None = None
    semi_minor: str | None = None
    orientation: str | None = None
    hdop: str | None = None
    satellites: str | None = None
    accuracy: str | None = None
    sd_east: str | None = None
    sd_north: str | None = None
    sd_unit: str | None = None
    date_order: str | None = None
    time_zone: str | None = None
    crs: Any = None
    deployments: Item | None = None

    def __post_init__(self) -> None:
        if self.date_order not in (None, *DATE_ORDERS):
            raise InputError(f"--date-order is dmy, mdy or ymd, not {self.date_order!r}.")
        if self.sd_unit not in (None, "m", "km", "degrees"):
            raise InputError(f"--sd-unit is m, km or degrees, not {self.sd_unit!r}.")
        if (self.lon or self.lat) and (self.x or self.y):
            raise InputError("Name either --lon and --lat, or --x and --y, but not both.")
        if self.time_zone is not None:
            time_zone(self.time_zone)

    @classmethod
    def from_keywords(cls, keywords: dict[str, Any]) -> ReadOptions:
        """The options, with a clear error for a misspelt one."""
        known = [field.name for field in fields(cls)]
        if unknown := [name for name in keywords if name not in known]:
            raise InputError(f"{unknown[0]!r} is not a reading option. They are: {', '.join(known)}.")
        return cls(**keywords)

    @property
    def given_sensor(self) -> str:
        """The sensor of every fix, where `sensor` names one in place of a column."""
        word = str(self.sensor).strip().lower()
        return word if word in SENSORS else ""

    @functools.cached_property
    def named_columns(self) -> dict[str, str]:
        """The column that the user named, for each option that names one."""
        given = {each.name: getattr(self, each.name) for each in fields(self) if each.name not in _SETTINGS}
        if self.given_sensor:
            del given["sensor"]
        return {name: str(value) for name, value in given.items() if value is not None}


def utc_offset(text: str) -> dt.timedelta | None:
    """The offset that text such as Z, +02:00, -0330 or UTC+2 states, if it is one."""
    match = re.fullmatch(r"(?:z|utc|gmt)? ?(?:([+-])(\d\d?)(?::?([0-5]\d))?)?", text.strip().lower())
    if not match or not text.strip() or int(match[2] or 0) > 14:
        return None
    offset = dt.timedelta(hours=int(match[2] or 0), minutes=int(match[3] or 0))
    return -offset if match[1] == "-" else offset


def time_zone(name: str) -> dt.tzinfo:
    """The zone with this offset or IANA name."""
    if (offset := utc_offset(str(name))) is not None:
        return dt.timezone(offset)
    try:
        return zoneinfo.ZoneInfo(str(name))
    except zoneinfo.ZoneInfoNotFoundError, ValueError, OSError:
        raise InputError(
            f"{name!r} is not a time zone. Give --time-zone a name such as America/Anchorage, "
            'or an offset from UTC such as "-08:00", which in a config file needs its quotes.'
        ) from None
