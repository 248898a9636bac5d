"""Speed and persistence at each point of a path, which tell travel from search and rest.

Speed is that of the steps on either side. Persistence is the mean cosine of the nearby turns: 1 on a
straight course, and 0 where each step forgets the last, or doubles back. The tiny steps of an animal at
rest point wherever the model's prior sends them, so their direction is faded out.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from truepath.analysis.measures import Interval
from truepath.analysis.metrics import or_none, polar
from truepath.arrays import Flags, Floats, Points
from truepath.kalman.compiling import compiled
from truepath.tracks import Track
from truepath.tracks.clock import Stamps
from truepath.tracks.paths import Grid

# The weights of the turns around a point. One turn alone is too noisy to say much.
_NEARBY = np.array([1, 2, 3, 2, 1], np.int8)
# A step's direction counts in full from this share of the path's mean step.
_MOVING = 0.2

COLUMNS = [f"{name}{end}" for name in ("speed", "persistence") for end in ("", "_low", "_high")]


class Along(NamedTuple):
    time: Floats
    values: Floats  # `COLUMNS` × times
    resolution: float

    @classmethod
    def of(cls, grid: Grid, summary: Interval, resolution: float) -> Self:
        """From the summary of `SpeedAndTurning` over the draws."""
        speed, (turning, least, most) = np.swapaxes(summary, 0, 1)
        persistence = np.clip(1 - np.array([turning, most, least]), 0, 1)
        return cls(grid.time, np.vstack([speed, persistence]), resolution)

    def at(self, track: Track, stamps: Stamps) -> dict[str, Floats]:
        """Columns for any times, blank in a gap and outside the track."""
        time = track.clock.elapsed(stamps)
        inside = track.segments.number(time) > 0
        return {
            name: np.where(inside, np.interp(time, self.time, row), np.nan)
            for name, row in zip(COLUMNS, self.values, strict=True)
        }


class SpeedAndTurning:
    """A measure of paths on one grid."""

    def __init__(self, grid: Grid) -> None:
        steps = np.pad(np.diff(grid.time) * grid.counted, 1)
        turns = np.pad(grid.counted[1:] & grid.counted[:-1], 3)
        # The ends of two segments lie side by side, with no turn at either, and no weight may reach across.
        reach = np.pad(grid.counted, 2, constant_values=True)
        weights = _NEARBY[:, None] * np.lib.stride_tricks.sliding_window_view(turns, len(grid.time))
        weights[0] *= reach[1:-2]
        weights[4] *= reach[2:-1]
        self._counted, self._weights = grid.counted, np.ascontiguousarray(weights)
        self._totals = np.array([steps[1:] + steps[:-1], weights.sum(axis=0)])

    def __call__(self, paths: Points, detours: Floats | None = None) -> Floats:
        """An array of paths × 2 × points: speed, and 1 − persistence. NaN where a segment is too short."""
        values = _sums(np.ascontiguousarray(paths), self._counted, self._weights, or_none(detours))
        with np.errstate(invalid="ignore"):
            values /= self._totals
        return values


@compiled
def _sums(paths: Points, counted: Flags, weights: NDArray[np.int8], detours: Floats) -> Floats:
    draws, size = paths.shape
    sums, bend = np.zeros((draws, 2, size)), np.zeros(size + 4)
    lengths, headings, steps = np.empty(size), np.empty(size, np.complex128), max(int(counted.sum()), 1)
    for d in range(draws):
        distance = 0.0
        for i in range(size - 1):
            length, headings[i] = polar(paths[d, i + 1] - paths[d, i] if counted[i] else 0j)
            lengths[i] = length
            distance += length
            length += detours[d, i] if len(detours) and counted[i] else 0.0
            sums[d, 0, i] += length
            sums[d, 0, i + 1] += length
        moving, before = _MOVING * distance / steps, 0j
        for i in range(size - 1):
            heading = headings[i] * (lengths[i] / moving if lengths[i] < moving else 1.0)
            bend[i + 2] = max(1.0 - (heading * before.conjugate()).real, 0.0)
            before = heading
        for i in range(size):
            for k in range(5):
                sums[d, 1, i] += weights[k, i] * bend[i + k]
    return sums
