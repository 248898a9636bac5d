"""What a map and a page show of an animal's behaviour, trips, stays and areas, where they were asked for."""

from typing import Any, NamedTuple, Self

import numpy as np
import shapely
from shapely.affinity import translate

from truepath.analysis.areas import time_in_areas
from truepath.analysis.behaviour import STATES
from truepath.analysis.stays import stays
from truepath.analysis.study import FittedAnimal
from truepath.analysis.trips import trip_counts, trips
from truepath.arrays import Columns, Floats, Integers
from truepath.earth.sheets import Sheet
from truepath.reading.polygons import polygons_in
from truepath.tracks.clock import HOUR, Stamps

BLANK = -1  # the state where none is known
_DAY = np.timedelta64(1, "D")
_SLOTS_A_DAY, _MOST_DAYS = 96, 400
_MOST_OUTLINES = 200
# An area is drawn this many times as far out as the track reaches, with this many points across.
_BEYOND, _DETAIL = 4, 4000


class Actogram(NamedTuple):
    days: Stamps  # every one, or on a long track evenly chosen ones
    states: Integers  # (days, slots), each an index into `STATES` or `BLANK`
    clock: str

    @classmethod
    def of(cls, animal: FittedAnimal, path: Columns) -> Self:
        clock, ahead = "UTC", np.timedelta64(0, "us")
        if "lon" in path:
            lon = np.degrees(np.angle(np.exp(1j * np.radians(path["lon"])).mean()))
            clock, ahead = f"solar time at {abs(lon):.0f}° {'W' if lon < 0 else 'E'}", HOUR * (lon / 15)
        first, last = (path["time"][[0, -1]] + ahead).astype("M8[D]")
        days = np.arange(first, last + _DAY, _DAY * ((last - first) // _DAY // _MOST_DAYS + 1))
        slots = days[:, None] + HOUR * (24 * (np.arange(_SLOTS_A_DAY) + 0.5) / _SLOTS_A_DAY) - ahead
        named = animal.movement.behaviour.at(animal.track, slots.ravel())["state"]
        return cls(days, state_numbers(named).reshape(slots.shape), clock)


def state_numbers(names: Any) -> Integers:
    return np.select([names == state for state in STATES], range(len(STATES)), BLANK)


class Outline(NamedTuple):
    """The part of an area that lies about the track, as arrays of (points, 2) in the fixes' coordinates."""

    name: str
    rings: list[Floats]  # holes run the other way round
    edges: list[Floats]  # without those that the clipping made


class Answers(NamedTuple):
    """Each is None unless it was asked for."""

    budget: Columns | None = None
    actogram: Actogram | None = None
    trips: Columns | None = None
    trip_counts: Columns | None = None
    stays: Columns | None = None
    areas: Columns | None = None
    outlines: list[Outline] | None = None

    @classmethod
    def of(cls, animal: FittedAnimal, path: Columns) -> Self:
        asked, found = animal.settings, cls()
        if asked.behaviour:
            actogram = Actogram.of(animal, path) if animal.track.clock.calendar else None
            found = found._replace(budget=animal.movement.whole, actogram=actogram)
        if asked.trips:
            found = found._replace(trips=trips(animal), trip_counts=trip_counts(animal))
        if asked.stays:
            found = found._replace(stays=stays(animal))
        if asked.areas is not None:
            areas = time_in_areas(animal)
            used = np.sort(np.argsort(-areas["hours"], kind="stable")[:_MOST_OUTLINES])
            outlines = _outlines(areas["area"][used], asked.areas.shapes[used], path)
            found = found._replace(areas=areas, outlines=outlines)
        return found


def _outlines(names: Any, shapes: Any, path: Columns) -> list[Outline]:
    if "lon" in path:
        sheet = Sheet.around(path["lon"], path["lat"])
        west, east, south, north = sheet.bounds(max(min(_BEYOND * sheet.span, 90), sheet.span))
    else:
        x, y = path["x"], path["y"]
        reach = _BEYOND * max(np.ptp(x), np.ptp(y)) or 1.0
        west, east, south, north = x.min() - reach, x.max() + reach, y.min() - reach, y.max() + reach
    window, grain, found = shapely.box(west, south, east, north), (north - south) / _DETAIL, []
    for name, shape in zip(names, shapes, strict=True):
        shape = shapely.simplify(shape, grain)
        if "lon" in path and max(-west, east) > 180:
            # Copies a turn apart join up what the antimeridian cut.
            shape = shapely.union_all([translate(shape, turn) for turn in (-360, 0, 360)])
        if len(polygons := polygons_in(shape & window)[0]):
            parts = (
                shapely.get_rings(shapely.orient_polygons(polygons)),
                shapely.get_parts(shape.boundary & window),
            )
            rings, edges = (
                [shapely.get_coordinates(line) for line in shapely.segmentize(each, 50 * grain)]
                for each in parts
            )
            found.append(Outline(name, rings, edges))
    return found
