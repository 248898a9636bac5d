"""A sheet's meridians and parallels, at round degrees."""

import math
from typing import NamedTuple

import numpy as np

from truepath.arrays import Floats, Points
from truepath.geography.sheets import Sheet

_STEPS = (*(digit * 10.0**power for power in range(-4, 1) for digit in (1, 2, 5)), 10, 15, 30)
_POINTS = 49


class Line(NamedTuple):
    label: str
    meridian: bool
    points: Points


def graticule(sheet: Sheet) -> list[Line]:
    west, east, south, north = sheet.bounds(sheet.span * 3)
    step = sheet.span / 6
    south, north = max(south, min(step, 1) - 90), min(north, 90 - min(step, 1))
    across = step / max(math.cos(math.radians(sheet.lat)), 1e-3)
    # A parallel that circles the pole needs more points to look round.
    lons = np.linspace(west, east, _POINTS * (4 if east - west > 90 else 1))
    lats = np.linspace(south, north, _POINTS)
    return [
        *(
            Line(_label((lon + 180) % 360 - 180, "WE"), True, sheet.project(np.full_like(lats, lon), lats))
            for lon in _round_values(west, east, across)
        ),
        *(
            Line(_label(lat, "SN"), False, sheet.project(lons, np.full_like(lons, lat)))
            for lat in _round_values(south, north, step)
        ),
    ]


def _round_values(first: float, last: float, least_step: float) -> Floats:
    step = next((step for step in _STEPS if step >= least_step), _STEPS[-1])
    return np.arange(math.ceil(first / step), math.ceil(last / step), dtype=float) * step


def _label(degrees: float, sides: str) -> str:
    size = round(abs(degrees), 4)
    return f"{size:.8g}°{sides[int(degrees > 0)] if size % 180 else ''}"
