"""A sheet's meridians and parallels, at round degrees."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from truepath.arrays import Floats, Points
from truepath.earth.sheets import RADIUS, Sheet

_STEPS = (*(digit * 10.0**power for power in range(-4, 1) for digit in (1, 2, 5)), 10, 15, 30)
_POINTS = 49
# How far from the middle a place lies on a stereographic sheet, if it is 150° away.
_FAR_SIDE = 2 * RADIUS * math.tan(math.radians(75))


class Line(NamedTuple):
    label: str
    meridian: bool
    points: Points


@lru_cache(1)  # a map asks once for the lines, and again for their labels
def graticule(sheet: Sheet) -> list[Line]:
    west, east, south, north = sheet.bounds(sheet.span * 3)
    step = sheet.span / 6
    south, north = max(south, min(step, 1) - 90), min(north, 90 - min(step, 1))
    across = step / max(math.cos(math.radians(sheet.lat)), 1e-3)
    # A parallel that circles the pole needs more points to look round.
    lons = np.linspace(west, east, _POINTS * (4 if east - west > 90 else 1))
    lats = np.linspace(south, north, _POINTS)
    meridians, parallels = _round_values(west, east, across), _round_values(south, north, step)
    upright = sheet.project(*np.meshgrid(meridians, lats, indexing="ij"))
    level = sheet.project(*np.meshgrid(lons, parallels))
    lines = [
        *(
            Line(_label((lon + 180) % 360 - 180, "WE"), True, own)
            for lon, own in zip(meridians.tolist(), upright, strict=True)
        ),
        *(Line(_label(lat, "SN"), False, own) for lat, own in zip(parallels.tolist(), level, strict=True)),
    ]
    return lines if sheet.mercator else [piece for line in lines for piece in _near_side(line)]


def _near_side(line: Line) -> list[Line]:
    """A line through the far side of the Earth would come back as a stroke across the whole sheet."""
    far = np.abs(line.points) > _FAR_SIDE
    if not far.any():
        return [line]
    runs = np.split(line.points, np.flatnonzero(np.diff(far)) + 1)
    return [line._replace(points=run) for run in runs if len(run) > 1 and abs(run[0]) <= _FAR_SIDE]


def _round_values(first: float, last: float, least_step: float) -> Floats:
    step = next((step for step in _STEPS if step >= least_step), _STEPS[-1])
    return np.arange(math.ceil(first / step), math.ceil(last / step), dtype=float) * step


def _label(degrees: float, sides: str) -> str:
    size = round(abs(degrees), 4)
    return f"{size:.8g}°{sides[int(degrees > 0)] if size % 180 else ''}"
