"""Between a table's times and the plain numbers that the models use.

Calendar times become hours since the animal's first fix. Times that are numbers stay as they are.
"""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from truepath.arrays import Floats
from truepath.errors import InputError

type Stamps = NDArray[Any]  # datetime64[us] in UTC, or float64
type Duration = str | float | timedelta

HOUR = np.timedelta64(3_600_000_000, "us")


@dataclass(frozen=True)
class Clock:
    origin: np.datetime64 | None = None

    @classmethod
    def of(cls, stamps: Stamps) -> Self:
        return cls(stamps[0] if stamps.dtype.kind == "M" else None)

    @property
    def calendar(self) -> bool:
        return self.origin is not None

    @property
    def unit(self) -> str:
        return "h" if self.calendar else "time"

    def elapsed(self, stamps: Stamps) -> Floats:
        if (stamps.dtype.kind == "M") != self.calendar:
            kinds = ("numbers", "dates") if self.calendar else ("dates", "numbers")
            raise InputError("The times asked for are {}, but those of the fixes are {}.".format(*kinds))
        return stamps if self.origin is None else (stamps - self.origin) / HOUR

    def stamps(self, elapsed: Floats) -> Stamps:
        if self.origin is None:
            return elapsed
        return np.asarray(self.origin + np.rint(elapsed * 3.6e9).astype("timedelta64[us]"))

    def describe(self, elapsed: float) -> str:
        """For a sentence: "on 2024-03-17", or "at time 12.5"."""
        stamp = self.stamps(np.array([elapsed]))[0]
        return f"on {np.datetime_as_string(stamp, 'D')}" if self.calendar else f"at time {stamp:g}"

    def span(self, duration: Duration) -> float:
        """A duration such as "6h" or "2 days" in hours, or a plain number where time is numeric."""
        try:
            if not self.calendar:
                length = float(duration)  # type: ignore[arg-type]
            elif isinstance(duration, timedelta):
                length = duration / timedelta(hours=1)
            else:
                length = _hours(str(duration))
        except TypeError, ValueError, OverflowError:
            length = np.nan
        if not 0 < length < np.inf:
            example = (
                "with its unit, such as 30min, 6h or 2d" if self.calendar else "as a number, like the times"
            )
            raise InputError(f"{duration!r} is not a length of time. Give one above zero, {example}.")
        return length


def stamps_of(column: pd.Series[Any]) -> Stamps:
    return column.to_numpy("datetime64[us]" if column.dtype.kind == "M" else float)


def column_of(stamps: Stamps) -> Any:
    return pd.DatetimeIndex(stamps, tz="UTC") if stamps.dtype.kind == "M" else stamps


def _hours(text: str) -> float:
    # pandas would take a bare number for nanoseconds and 1M for a minute, and would drop a decimal comma.
    if not re.search("[a-zA-Z:]", text) or text.strip().endswith("M") or re.search(r"\d,\d{3}", text):
        raise ValueError(text)
    text = re.sub(r"(?<![a-zA-Z]),(?=\d)", ".", text)
    spelled = re.sub(
        r"(?<![a-z])(d|w|weeks?|hrs|mins|secs)(?![a-z])", lambda unit: _UNITS[unit[0][0]], text.lower()
    )
    return pd.Timedelta(spelled) / pd.Timedelta(hours=1)


_UNITS = {"d": "D", "w": "W", "h": "h", "m": "min", "s": "s"}
