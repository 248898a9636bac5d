"""An animal's metrics, whole and by window, and its speed along the track, from one stream of draws."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from truepath.analysis.along import Along, speed_and_turning
from truepath.analysis.measures import Interval, Measure, Moments, check_measure_draws, draw_batches, estimate
from truepath.analysis.metrics import DISPLACEMENTS, FRACTIONS, METRICS, Windows, window_metrics
from truepath.analysis.resolution import Scales, mostly_unseen, speed_is_resolved, unresolved, usual_interval
from truepath.arrays import Columns, Floats, Integers
from truepath.inference.fits.base import TrackFit
from truepath.tracks import Track
from truepath.tracks.clock import Stamps
from truepath.tracks.paths import Grid, Paths

# By default a track gets as many draws as make up this many points, within these bounds.
_POINTS_IN_ALL, _USUAL_DRAWS = 100_000, (30, 200)
_POINTS_AT_ONCE = 6_000_000


class Movement(NamedTuple):
    whole: Columns  # one row
    windows: Columns  # empty unless asked for
    along: Along
    note: str  # on how well the fixes resolve speed, if anything needs saying


def movement_of(fit: TrackFit, scales: Scales, seed: int = 0, draws: int | None = None) -> Movement:
    track, (resolution, window) = fit.track, scales
    usual = usual_interval(track.time, track.segments, track.clock)
    unseen = mostly_unseen(track, resolution, usual)
    grid = Grid.even(track, usual if unseen else resolution)
    if draws is None:
        draws = int(np.clip(_POINTS_IN_ALL // (len(grid.time) + len(track.time)), *_USUAL_DRAWS))
    check_measure_draws(draws, Moments)
    batches = draw_batches(fit, grid.time, draws, seed, _POINTS_AT_ONCE)
    first = next(batches)
    if not grid.counted.any():
        resolved, note = False, "Speed and distance cannot be estimated: every fix stands alone between gaps."
    elif unseen:
        resolved, note = False, unresolved(track, resolution, usual)
    else:
        resolved, note = speed_is_resolved(track, first.points[:8], resolution, usual)

    metrics = [_WindowMetrics(first, length) for length in ([None, window] if window else [None])]
    batches = chain(iter([first]), batches)
    del first
    local, *found = estimate(
        batches,
        Measure(lambda paths: speed_and_turning(paths.points, paths.grid), Moments),
        *(Measure(each, Moments) for each in metrics),
    )
    whole, *windows = (
        each.columns(own, resolution, resolved) for each, own in zip(metrics, found, strict=True)
    )
    along = Along.of(grid, local)
    if not resolved:
        along.values[:] = np.nan
    return Movement(whole, windows[0] if windows else {}, along, note)


class _WindowMetrics:
    """The measure of `METRICS` over each window of one length, or with no length over the whole track."""

    def __init__(self, reference: Paths, length: float | None) -> None:
        track, grid = reference.track, reference.grid
        self.labels: Columns = {}
        first, last = np.array([[0], [len(grid.time) - 1]])
        if length is not None:
            start, first, last = _split(track, grid, length)
            self.labels = {"start": window_stamps(track, start), "end": window_stamps(track, start + length)}
        self.windows = Windows.on_earth(track, grid, reference.points[0], first, last)
        self.covered = self.windows.covered(grid.time)
        self.raw = _of_raw_fixes(track, grid.time[first], grid.time[last])

    def __call__(self, paths: Paths) -> Floats:
        return window_metrics(paths.points, self.windows, self.covered)

    def columns(self, found: Interval, resolution: float, resolved: bool) -> Columns:
        columns = dict(self.labels)
        for name, *summary, raw in zip(METRICS, *found, self.raw, strict=True):
            values = np.minimum(summary, 1.0 if name in FRACTIONS else np.inf)
            if not resolved and name not in DISPLACEMENTS:
                values[:] = np.nan
            columns |= Interval(*values).columns(name) | {f"{name}_raw": raw}
        return columns | {"resolution": np.full(len(self.covered), resolution), "hours_covered": self.covered}


def window_offset(track: Track, length: float) -> float:
    """How far into a window the track's clock starts. Windows start at round times: a day at midnight UTC."""
    origin, epoch = track.clock.origin, np.datetime64(0, "us")
    return 0.0 if origin is None else float((origin - epoch) / np.timedelta64(1, "h") % length)


def _split(track: Track, grid: Grid, length: float) -> tuple[Floats, Integers, Integers]:
    """The start, first point and last point of each window. A step goes to the one that holds its middle."""
    offset = window_offset(track, length)
    steps = np.flatnonzero(grid.counted)
    middle = (grid.time[steps] + grid.time[steps + 1]) / 2
    numbers, firsts, counts = np.unique(
        np.floor((middle + offset) / length + 1e-9), return_index=True, return_counts=True
    )
    return numbers * length - offset, steps[firsts], steps[firsts + counts - 1] + 1


def _of_raw_fixes(track: Track, starts: Floats, ends: Floats) -> Floats:
    """The metrics of the straight lines from fix to fix, cut at the windows' ends."""
    cuts = np.setdiff1d(np.append(starts, ends), track.time)
    places = np.searchsorted(track.time, cuts)
    path = np.insert(track.position, places, np.interp(cuts, track.time, track.position))
    grid = Grid.at(track, np.insert(track.time, places, cuts))
    first: Integers = np.searchsorted(grid.time, starts)
    last = np.searchsorted(grid.time, ends, side="right") - 1
    # Of several fixes at the instant where two windows meet, the first is the meeting point.
    last[:-1] = np.minimum(last[:-1], first[1:])
    windows = Windows.on_earth(track, grid, path, first, last)
    values: Floats = window_metrics(path[None], windows, windows.covered(grid.time))[0]
    return values


def window_stamps(track: Track, time: Floats) -> Stamps:
    stamps = track.clock.stamps(time)
    if not track.clock.calendar:
        return stamps
    # Hours in floating point can miss midnight by a microsecond.
    return np.asarray((stamps + np.timedelta64(500, "us")).astype("M8[ms]").astype(stamps.dtype))
