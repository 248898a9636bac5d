"""One animal's fixes, laid out on a plane and a plain clock."""

import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.earth import Flat, Frame, Unrolled
from truepath.earth.frames import METRES_PER_DEGREE
from truepath.errors import TrackError
from truepath.tracks.clock import Clock, Duration, Stamps, stamps_of
from truepath.tracks.gaps import Segments
from truepath.tracks.quality import Quality
from truepath.tracks.selection import BARRED, FEWEST_TIMES, KEPT, distinct_times, reasons_to_leave_out

UNNAMED = "animal"


class Animal(NamedTuple):
    """One animal's rows of a table of fixes, as arrays."""

    id: str
    rows: slice
    stamps: Stamps
    coordinates: dict[str, Floats]
    quality: Quality | None


@dataclass(frozen=True)
class Track:
    id: str
    clock: Clock
    frame: Frame
    stamps: Stamps
    time: Floats
    position: Points
    turn: Points  # takes each fix's local east to the plane
    quality: Quality | None
    rounding: float
    segments: Segments
    left_out: Integers  # for each of the animal's rows, an index into selection.REASONS

    @property
    def axes(self) -> int:
        return len(self.frame.names)

    @property
    def length_unit(self) -> str:
        return "m" if "lon" in self.frame.names or self.quality is not None else "length"

    def generator(self, seed: int) -> np.random.Generator:
        """Random numbers that depend on the seed and the animal, and not on which others are fitted too."""
        return np.random.default_rng([seed, zlib.crc32(self.id.encode())])

    def without(self, strays: Flags) -> Track:
        """The same track, less these fixes that lie beyond a barrier."""
        kept, left_out = ~strays, self.left_out.copy()
        left_out[np.flatnonzero(left_out == KEPT)[strays]] = BARRED
        time = self.time[kept]
        cuts = np.flatnonzero(np.diff(self.segments.number(time)))
        return replace(
            self,
            stamps=self.stamps[kept],
            time=time,
            position=self.position[kept],
            turn=self.turn[kept],
            quality=self.quality.take(kept) if self.quality else None,
            segments=Segments(time[np.append(0, cuts + 1)], time[np.append(cuts, -1)]),
            left_out=left_out,
        )


def animals_of(fixes: pd.DataFrame) -> Iterator[Animal]:
    """Split a table that is sorted by id and time, as the reader gives it."""
    names = ("lon", "lat") if "lon" in fixes else ("x", "y") if "y" in fixes else ("x",)
    stamps, quality = stamps_of(fixes["time"]), Quality.of(fixes)
    coordinates = {name: fixes[name].to_numpy(float) for name in names}
    ids, edges = [UNNAMED], [0, len(fixes)]
    if "id" in fixes and len(fixes):
        column = fixes["id"].array
        ids = [column[0]]
        if column[-1] != column[0]:
            codes, found = pd.factorize(column)
            ids, edges = list(found), np.searchsorted(codes, range(len(found) + 1)).tolist()
    for name, first, last in zip(ids, edges, edges[1:], strict=False):
        rows = slice(first, last)
        own = {axis: values[rows] for axis, values in coordinates.items()}
        yield Animal(str(name), rows, stamps[rows], own, quality.take(rows) if quality else None)


def lay_out(animal: Animal, gap: Duration | None = None) -> Track:
    stamps, quality, coordinates = animal.stamps, animal.quality, list(animal.coordinates.values())
    clock = Clock.of(stamps)
    time = clock.elapsed(stamps)
    left_out = reasons_to_leave_out(time, quality) if quality else np.broadcast_to(KEPT, len(time))
    if quality and left_out.any():
        kept = left_out == KEPT
        stamps, time, quality = stamps[kept], time[kept], quality.take(kept)
        coordinates = [values[kept] for values in coordinates]
    segments = Segments.of(time, clock, gap)
    if (count := distinct_times(time)) < FEWEST_TIMES:
        raise TrackError(f"A fit needs fixes at {FEWEST_TIMES} or more times, and this animal has {count}.")

    east, north = coordinates if len(coordinates) == 2 else (coordinates[0], np.zeros(len(time)))
    on_earth = "lon" in animal.coordinates
    frame = Unrolled(time, east, north) if on_earth else Flat(tuple(animal.coordinates))
    position, turn = frame.to_plane(time, east, north)
    # Latitude stands for both, since a shift in longitude must change nothing.
    digit = _last_digit(north) * METRES_PER_DEGREE if on_earth else min(map(_last_digit, coordinates))
    rounding = digit / math.sqrt(12)
    return Track(animal.id, clock, frame, stamps, time, position, turn, quality, rounding, segments, left_out)


def _last_digit(values: Floats) -> float:
    """The value of the last decimal place that these numbers were written with, or 0 if they show none."""
    sample = np.unique(values[:: max(len(values) // 200, 1)])
    # A few round numbers may be chance, or typed by hand, unless many fixes keep returning to them.
    if len(sample) < (2 if len(values) >= 20 else 5):
        return 0.0
    places = 10.0 ** np.arange(11)[:, None]
    shifted = sample * places
    whole = (np.abs(shifted - np.rint(shifted)) < 1e-4).all(axis=1) & (np.abs(shifted).max(axis=1) < 1e11)
    return float(1 / places[whole.argmax(), 0]) if whole.any() else 0.0
