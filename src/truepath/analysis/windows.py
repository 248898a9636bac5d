"""Time as animals live it: periods of one length, calendar months, hours of the day, and day and night.

A window gives each time a whole number, its *key*, and says what each key stands for. Most windows follow
one another. A *pooled* one recurs, as night does, and all its spells share one key.
"""

import re
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from truepath.arrays import Columns, Floats, Integers, running_median
from truepath.earth.sun import HORIZON, sun_height
from truepath.errors import InputError
from truepath.reading.options import time_zone
from truepath.tracks import Track
from truepath.tracks.clock import HOUR, Clock, Duration, Stamps, stamps_of

SOLAR = "solar"
# The columns that name the rows of pooled windows.
HOUR_OF_DAY, LIGHT = "hour", "light"

_WEEK, _MONTH = 168.0, 730.5
_EPOCH, _A_MONDAY = np.datetime64("1970-01-01", "us"), np.datetime64("1970-01-05", "us")
_LENGTHS = {"day": 24.0, "daily": 24.0, "week": _WEEK, "weekly": _WEEK}
# With the longest step that can still tell their rows apart.
_POOLED = {"hourofday": (HOUR_OF_DAY, 1.0), "daynight": (LIGHT, 6.0)}


class Window(NamedTuple):
    hours: float  # its length, or its usual length
    months: int = 0  # in place of hours, for a calendar period
    pooled: str = ""  # the column that names its rows, if it recurs
    zone: str | None = None  # of its clock: a time zone, `SOLAR`, or None for UTC

    @classmethod
    def of(cls, given: Duration, zone: str | None, clock: Clock, on_earth: bool) -> Self:
        if not clock.calendar:
            if zone is not None:
                raise InputError("These times are plain numbers, so they have no --local-time.")
            return cls(clock.span(given))
        word = re.sub(r"[\s_/-]|\b(and|the)\b", "", str(given).lower())
        zone = zone and _checked_zone(zone)
        if not on_earth and (zone == SOLAR or word == "daynight"):
            raise InputError("The sun's place needs longitude and latitude. Give --crs for these x and y.")
        if word in _POOLED:
            return cls(_POOLED[word][1], pooled=_POOLED[word][0], zone=zone)
        if period := re.fullmatch(r"([1-9]\d{0,2})?(mo|months?|monthly|y|years?|yearly)", word):
            months = int(period[1] or 1) * (12 if period[2][0] == "y" else 1)
            return cls(months * _MONTH, months, zone=zone)
        try:
            return cls(_LENGTHS.get(word) or clock.span(given), zone=zone)
        except InputError as error:
            raise InputError(
                f"{error} A window may also be day, week, month, year, hour-of-day or day-night."
            ) from None

    def keys(self, track: Track, time: Floats) -> Integers:
        """For times in order, on the track's clock."""
        if not track.clock.calendar:
            return np.floor(time / self.hours + 1e-9).astype(int)
        if self.pooled == LIGHT:
            return (sun_height(track.clock.stamps(time), *_rough_place(track, time)) < HORIZON).astype(int)
        local = self._local(track, time)
        if self.pooled:
            return np.asarray((local - _EPOCH) // HOUR % 24)
        # A clock that is put back does not reopen a window.
        local = np.maximum.accumulate(local)
        if self.months:
            return np.asarray(local.astype("M8[M]").astype(int) // self.months)
        return np.asarray((local - self._origin) // self._length)

    def ends(self, track: Track, keys: Integers) -> Stamps:
        """(2, keys): when each window starts and ends, in UTC. Pooled windows have no such times."""
        both = np.array([keys, keys + 1])
        if not track.clock.calendar:
            return both * self.hours
        return self._universal(track, self._local_start(both.ravel())).reshape(both.shape)

    def labels(self, track: Track, keys: Integers) -> Columns:
        if self.pooled:
            return {self.pooled: np.array(["day", "night"])[keys] if self.pooled == LIGHT else keys}
        columns = dict(zip(("start", "end"), self.ends(track, keys), strict=True))
        if self.zone:
            columns["local_start"] = np.datetime_as_string(self._local_start(keys), "m")
        return columns

    def fixes_in(self, track: Track, keys: Integers) -> Integers:
        """How many fixes lie in each of these windows."""
        own = np.sort(self.keys(track, track.time))
        return np.searchsorted(own, keys, side="right") - np.searchsorted(own, keys)

    @property
    def _length(self) -> np.timedelta64:
        return np.timedelta64(max(round(self.hours * 3.6e9), 1), "us")

    @property
    def _origin(self) -> np.datetime64:
        return _EPOCH if self.hours % _WEEK else _A_MONDAY

    def _local_start(self, keys: Integers) -> Stamps:
        if self.months:
            return (keys * self.months).astype("M8[M]").astype("M8[us]")
        return np.asarray(self._origin + keys * self._length)

    def _local(self, track: Track, time: Floats) -> Stamps:
        if self.zone == SOLAR:
            return track.clock.stamps(time + _rough_place(track, time)[0] / 15)
        stamps = track.clock.stamps(time)
        if self.zone is None:
            return stamps
        return (
            pd.DatetimeIndex(stamps, tz="UTC").tz_convert(time_zone(self.zone)).tz_localize(None).to_numpy()
        )

    def _universal(self, track: Track, local: Stamps) -> Stamps:
        if self.zone is None:
            return local
        if self.zone == SOLAR:
            ahead = _rough_place(track, track.time)[0] / 15
            solar = track.clock.elapsed(local)
            time = solar - np.interp(solar, np.maximum.accumulate(track.time + ahead), ahead)
            return track.clock.stamps(time).astype("M8[s]").astype(local.dtype)
        earlier = np.ones(len(local), bool)
        zoned = pd.DatetimeIndex(local).tz_localize(time_zone(self.zone), earlier, "shift_forward")
        return stamps_of(zoned.to_series())


def _checked_zone(zone: str) -> str:
    if str(zone).strip().lower() == SOLAR:
        return SOLAR
    try:
        time_zone(zone)
    except InputError as error:
        raise InputError(str(error).replace("--time-zone", "--local-time `solar`,")) from None
    return zone


def _rough_place(track: Track, time: Floats) -> tuple[Floats, Floats]:
    """Along a running median of the fixes. Longitude runs on past ±180, so that no day is lost or doubled."""
    east, north = running_median(np.array([track.position.real, track.position.imag]))
    lon, lat, _ = track.frame.from_plane(track.time, east + 1j * north)
    return np.interp(time, track.time, np.unwrap(lon, period=360)), np.interp(time, track.time, lat)
