"""Occurrence: where an animal passed while it was tracked, as the share of its posterior paths' time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from truepath.analysis.measures import draw_batches
from truepath.analysis.ranges.density import Chart, Density, OpenGround
from truepath.analysis.ranges.estimate import Range, contours_of, ground_of, periods
from truepath.analysis.windows import Window
from truepath.arrays import Floats, Points
from truepath.earth.barriers import Barrier
from truepath.errors import InputError
from truepath.inference.fits.base import TrackFit
from truepath.tracks.measurements import typical
from truepath.tracks.paths import Grid

# Paths take this many steps between fixes, up to a limit. They are as many as make up these points.
_STEPS_A_FIX, _MOST_STEPS = 3, 30_000
_POINTS_IN_ALL, _DRAWS = 150_000, (5, 400)
# Cells along the longer side. They are widened until at most this share of the points lie alone in theirs,
# which is Good and Turing's estimate of the probability in the cells that no point reached.
_MOST_CELLS, _ALONE, _WIDER = 500, 0.02, 1.25
# The share of points on each side that may lie off the grid, and the empty cells around it.
_STRAYS, _MARGIN = 2e-4, 6
_SMOOTHING = 1.2  # cells


@dataclass(frozen=True, eq=False)
class Histogram:
    """Only the cells that hold anything are kept."""

    chart: Chart
    corner: complex
    cell: float
    shape: tuple[int, int]
    cells: NDArray[np.int32]
    shares: NDArray[np.float32]
    barrier: Barrier | None

    @classmethod
    def of(cls, ground: Floats, weights: Floats, barrier: Barrier | None, finest: float = 0.0) -> Self:
        chart = Chart.around(ground)
        points = chart.place(ground)
        places = np.array([points.real, points.imag])
        low, high = np.quantile(places, [_STRAYS, 1 - _STRAYS], axis=1).clip(-chart.room, chart.room)
        inside = ((low <= places.T) & (high >= places.T)).all(axis=1)
        places, weights = places[:, inside], weights[inside]
        cell = max(
            float((high - low).max()) / _MOST_CELLS, finest, 1e-9 * (float(np.abs(ground).max()) or 1.0)
        )
        while True:
            corner, (across, up) = low - _MARGIN * cell, ((high - low) / cell).astype(int) + 2 * _MARGIN + 2
            i, j = np.rint((places - corner[:, None]) / cell).astype(int)
            if finest or np.count_nonzero(np.bincount(i * up + j) == 1) <= _ALONE * len(weights) + 1:
                break
            cell *= _WIDER
        shares = np.bincount(i * up + j, weights) / weights.sum()
        cells = np.flatnonzero(shares)
        return cls(
            chart,
            complex(*corner),
            cell,
            (across, up),
            cells.astype(np.int32),
            shares[cells].astype(np.float32),
            barrier,
        )

    @property
    def points(self) -> Points:
        i, j = np.divmod(self.cells, self.shape[1])
        return np.asarray(self.corner + self.cell * (i + 1j * j))

    def density(self) -> Density:
        values = np.zeros(self.shape)
        values.flat[self.cells] = self.shares
        x, y = (
            first + self.cell * np.arange(size)
            for first, size in zip((self.corner.real, self.corner.imag), self.shape, strict=True)
        )
        smoothed = gaussian_filter(values, _SMOOTHING, mode="constant")
        return Density.normalised(self.chart, x, y, smoothed, OpenGround.of(self.barrier, self.chart, x, y))


def occurrence(
    fit: TrackFit, levels: Sequence[float], window: Window | None = None, seed: int = 0
) -> Iterator[Range]:
    """One for each window, or one for the whole track. Gaps count for nothing."""
    track = fit.track
    duration = float((track.segments.last - track.segments.first).sum())
    grid = Grid.even(track, max(typical(np.diff(track.time)) / _STEPS_A_FIX, duration / _MOST_STEPS))
    if not len(steps := np.flatnonzero(grid.counted)):
        message = "Every fix stands alone between gaps, so there is no path to follow."
        yield Range(track.id, "occurrence", track.stamps[[0, -1]], levels, message)
        return
    count = int(np.clip(_POINTS_IN_ALL // len(grid.time), *_DRAWS))
    paths = np.concatenate([batch.points for batch in draw_batches(fit, grid.time, count, seed)])
    # Each draw is read at its own phase of the steps, so that together they trace the whole path.
    phases = ((np.arange(count) + 0.5) / count)[:, None]
    points = paths[:, steps] + phases * np.diff(paths)[:, steps]
    lengths = np.diff(grid.time)[steps]
    middles = grid.time[steps] + lengths / 2
    for rows, ends in periods(track, middles, window):
        histogram = Histogram.of(
            ground_of(track, middles[rows], points[:, rows]), np.tile(lengths[rows], count), fit.barrier
        )
        yield Range(track.id, "occurrence", ends, levels, "", histogram, contours_of(histogram, levels))


def pooled(ranges: Sequence[Range], name: str) -> Range:
    """The mean of several animals' occurrence, so that each counts alike however long it was tracked."""
    parts = [each.source for each in ranges if isinstance(each.source, Histogram)]
    if not parts:
        raise InputError(f"None of these animals has an occurrence to pool. {ranges[0].message}")
    # Each cell is spread over four points, so that a finer grid shows no pattern of the coarser one.
    quarters = np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]) / 4
    ground = np.hstack(
        [part.chart.ground(np.add.outer(part.points, part.cell * quarters).ravel()) for part in parts]
    )
    weights = np.repeat(np.concatenate([part.shares for part in parts]), 4).astype(float)
    histogram = Histogram.of(
        ground, weights, parts[0].barrier, finest=float(np.median([part.cell for part in parts]))
    )
    every, levels = np.array([each.ends for each in ranges]), ranges[0].levels
    ends = np.array([every[:, 0].min(), every[:, 1].max()])
    return Range(name, "occurrence", ends, levels, "", histogram, contours_of(histogram, levels))
