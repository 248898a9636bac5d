"""Distance, speed, displacement and turning, over a whole path or over windows of it.

A metric of the mean path is not the mean of the metric: averaging irons out the wiggles that the fixes
cannot place, so the mean path is too short and too straight. Each posterior draw wiggles as much as the
animal did. So metrics are taken draw by draw, and only then summarised.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Flags, Floats, Integers, Points, Polylines
from truepath.earth.bearings import heading
from truepath.earth.frames import WGS84
from truepath.kalman.compiling import compiled, inlined
from truepath.tracks import Track
from truepath.tracks.paths import Grid

DISPLACEMENTS = ("net_displacement", "greatest_displacement")
FRACTIONS = ("straightness", "turning_concentration")
METRICS = ("distance", "speed", *DISPLACEMENTS, "step_mean", "step_sd", *FRACTIONS)

# Metres of path that share one map, which is then off by a thousandth of that at most.
_SHARED_LENGTH = 10_000.0
# A point at this share of the greatest displacement may be the farthest in another draw.
_NEARLY = 0.95


class Windows(NamedTuple):
    """Runs of a path's points that are measured apart. They may share their ends, but no step."""

    first: Integers  # the index of each window's first point
    last: Integers
    counted: Flags  # for each step, whether it lies outside the gaps
    # A step's end p lies |shift + turn · p − start| from its window's start, even on a curved Earth.
    shift: Points
    turn: Points

    @classmethod
    def flat(cls, first: Integers, last: Integers, counted: Flags) -> Self:
        return cls(first, last, counted, np.zeros(len(counted), complex), np.ones(len(counted), complex))

    @classmethod
    def on_earth(cls, track: Track, grid: Grid, path: Points, first: Integers, last: Integers) -> Self:
        """Windows in which displacement follows the Earth, for any path that runs near this one.

        The plane keeps the lengths of steps, but not the distances between the far ends of a migration.
        So each window is redrawn by the true distances and bearings from its start.
        """
        if "lon" not in track.frame.names or not len(first):
            return cls.flat(first, last, grid.counted)
        steps = np.arange(len(grid.counted))
        window = np.maximum(np.searchsorted(first, steps, side="right") - 1, 0)
        lon, lat, turn = track.frame.from_plane(grid.time[first], path[first])

        def redrawn(steps: Integers) -> tuple[Points, Points]:
            own, end = window[steps], path[steps + 1]
            end_lon, end_lat, end_turn = track.frame.from_plane(grid.time[steps + 1], end)
            out, back, distance = WGS84.inv(lon[own], lat[own], end_lon, end_lat)
            twist = -turn[own] / end_turn * np.exp(1j * np.radians(back - out))
            return path[first[own]] + distance * turn[own] * heading(out) - twist * end, twist

        # Geodesics are slow. Only a window's last and farthest points need their own, and the rest share.
        leads = np.diff(np.abs(np.diff(path)).cumsum() // _SHARED_LENGTH, prepend=-1) > 0
        leads[first] = True
        shift, twist = (each[leads.cumsum() - 1] for each in redrawn(steps[leads]))
        reach = np.abs(shift + twist * path[1:] - path[first][window]) * (steps < last[window])
        exact = (reach > _NEARLY * np.maximum.reduceat(reach, first)[window]) | (steps + 1 == last[window])
        shift[exact], twist[exact] = redrawn(steps[exact])
        return cls(first, last, grid.counted, shift, twist)

    def covered(self, time: Floats) -> Floats:
        """The time in each window that lies outside the gaps."""
        elapsed = np.append(0.0, np.cumsum(np.diff(time) * self.counted))
        return np.asarray(elapsed[self.last] - elapsed[self.first])


def path_metrics(paths: Polylines, time: Floats | None = None) -> dict[str, Floats]:
    """Each metric of each whole path. Without `time`, each step takes one unit of it."""
    size = paths.shape[-1]
    whole = Windows.flat(np.array([0]), np.array([size - 1]), np.ones(size - 1, bool))
    covered = np.array([size - 1 if time is None else time[-1] - time[0]], float)
    values = window_metrics(paths.reshape(-1, size), whole, covered)
    return {name: values[:, row, 0].reshape(paths.shape[:-1]) for row, name in enumerate(METRICS)}


def window_metrics(
    paths: Polylines,
    windows: Windows,
    covered: Floats,
    pools: Integers | None = None,
    detours: Floats | None = None,
) -> Floats:
    """An array of paths × `METRICS` × windows. Turning is NaN where no step follows another.

    Windows that share a number in `pools` are measured as one, which has no displacement. `detours` lengthen
    the steps, as in `Paths`.
    """
    sums = pooled(_sums(np.ascontiguousarray(paths, complex), windows, or_none(detours)), pools)
    distance, squares, steps, jumps, net, greatest, along, across, turns = sums
    if pools is not None:
        net = greatest = np.full_like(net, np.nan)
    with np.errstate(invalid="ignore", divide="ignore"):
        step = distance / steps
        spread = np.sqrt(np.maximum(squares / steps - step**2, 0.0))
        # The displacement spans the gaps, so here alone a gap counts, as one straight step.
        straightness = np.where(net == 0, 0.0, np.minimum(net / (distance + jumps), 1.0))
        corners = np.append(0, np.cumsum(windows.counted[1:] & windows.counted[:-1]))
        can_turn = pooled(corners[windows.last - 1] - corners[windows.first], pools) > 0
        concentration = np.where(can_turn, np.hypot(along, across) / np.maximum(turns, 1), np.nan)
        speed = distance / pooled(covered, pools)
        values = distance, speed, net, greatest, step, spread, straightness, concentration
    return np.stack(values, axis=1)


def pooled(values: Floats, pools: Integers | None) -> Floats:
    """Sums along the last axis, over the windows of each pool."""
    if pools is None or not len(pools):
        return values
    return np.stack([values[..., pools == pool].sum(axis=-1) for pool in range(pools.max() + 1)], axis=-1)


def or_none(detours: Floats | None) -> Floats:
    """No detours are an empty array to a kernel, which is then compiled only once."""
    return np.zeros((0, 0)) if detours is None else detours


@compiled
def _sums(paths: Points, windows: Windows, detours: Floats) -> Floats:
    first, last, counted, shift, turn = windows
    sums = np.empty((9, len(paths), len(first)))
    for d in range(len(paths)):
        path = paths[d]
        for w in range(len(first)):
            distance = squares = steps = jumps = reach = greatest = turns = 0.0
            resultant = before = 0j
            for i in range(first[w], last[w]):
                length, direction = polar(path[i + 1] - path[i])
                length += detours[d, i] if len(detours) else 0.0
                if counted[i]:
                    distance, squares, steps = distance + length, squares + length * length, steps + 1.0
                else:
                    jumps, direction = jumps + length, 0j
                resultant += direction * before.conjugate()
                turns += 1.0 if direction != 0 and before != 0 else 0.0
                before = direction
                away = shift[i] + turn[i] * path[i + 1] - path[first[w]]
                reach = away.real * away.real + away.imag * away.imag
                greatest = max(greatest, reach)
            net, greatest = math.sqrt(reach), math.sqrt(greatest)
            found = distance, squares, steps, jumps, net, greatest, resultant.real, resultant.imag, turns
            for row, value in enumerate(found):
                sums[row, d, w] = value
    return sums


@inlined
def polar(step: complex) -> tuple[float, complex]:
    """A step's length and direction. One of no length has the direction 0."""
    length = math.sqrt(step.real * step.real + step.imag * step.imag)
    per = 1.0 / length if length > 0.0 else 0.0
    return length, complex(step.real * per, step.imag * per)
