"""Everything that is measured on one animal's paths, from one stream of posterior draws."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from truepath.analysis.along import Along, speed_and_turning
from truepath.analysis.measures import Moments
from truepath.analysis.metrics import sparseness
from truepath.analysis.metrics.grid import Grid
from truepath.analysis.metrics.paths import DISPLACEMENTS, FRACTIONS, METRICS, window_metrics
from truepath.analysis.metrics.resolution import Scales, usual_interval
from truepath.arrays import Columns, Floats, Integers, Points
from truepath.errors import InputError
from truepath.inference.fits.base import TrackFit
from truepath.limits import MAX_METRIC_DRAWS
from truepath.tracks import Track

FEWEST_DRAWS = 10
# By default a track gets as many draws as make up this many points, within these bounds.
_POINTS_IN_ALL, _USUAL_DRAWS = 100_000, (30, 200)
_POINTS_AT_ONCE = 6_000_000


class Movement(NamedTuple):
    whole: Columns  # one row
    windows: Columns  # empty unless asked for
    along: Along
    note: str  # on how well the fixes resolve speed, if anything needs saying


def measure(fit: TrackFit, scales: Scales, seed: int = 0, draws: int | None = None) -> Movement:
    """Metrics of the whole track and of each window, and speed and persistence along it."""
    if draws is not None and not FEWEST_DRAWS <= draws <= MAX_METRIC_DRAWS:
        raise InputError(f"Metrics need {FEWEST_DRAWS} to {MAX_METRIC_DRAWS:,} draws, not {draws:,}.")
    track, (resolution, window) = fit.track, scales
    usual = usual_interval(track.time, track.segments, track.clock)
    unseen = sparseness.mostly_unseen(track, resolution, usual)
    grid, along = Grid.even(track, usual if unseen else resolution), Moments()
    resolved, note = False, sparseness.unresolved(track, resolution, usual)
    tallies: list[_Tally] = []
    for paths in _batches(fit, grid, draws, track.generator(seed)):
        if not tallies:
            tallies.append(_Tally(track, grid, paths[0], None))
            tallies += [_Tally(track, grid, paths[0], window)] if window else []
            if not grid.counted.any():
                note = "Speed and distance cannot be estimated: every fix stands alone between gaps."
            elif not unseen:
                resolved, note = sparseness.judge(track, paths[:8], resolution, usual)
        for tally in tallies:
            tally.add(paths)
        along.add(speed_and_turning(paths, grid))

    whole, *windows = (tally.columns(resolution, resolved) for tally in tallies)
    local = Along.of(grid, along.interval())
    if not resolved:
        local.values[:] = np.nan
    return Movement(whole, windows[0] if windows else {}, local, note)


class _Tally:
    """The running metrics of the whole track, or of its windows of one length."""

    def __init__(self, track: Track, grid: Grid, reference: Points, length: float | None) -> None:
        self.moments = Moments()
        self.labels: Columns = {}
        if length is None:
            first, last = grid.whole()
        else:
            start, first, last = grid.split(track, length)
            self.labels = {"start": _stamps(track, start), "end": _stamps(track, start + length)}
        self.windows = grid.windows(track, reference, first, last)
        self.covered = self.windows.covered(grid.time)
        self.raw = _of_raw_fixes(track, grid.time[first], grid.time[last])

    def add(self, paths: Points) -> None:
        self.moments.add(window_metrics(paths, self.windows, self.covered))

    def columns(self, resolution: float, resolved: bool) -> Columns:
        columns = dict(self.labels)
        for name, *summary, raw in zip(METRICS, *self.moments.interval(), self.raw, strict=True):
            values = np.minimum(summary, 1.0 if name in FRACTIONS else np.inf)
            if not resolved and name not in DISPLACEMENTS:
                values[:] = np.nan
            columns |= {
                name: values[0],
                f"{name}_low": values[1],
                f"{name}_high": values[2],
                f"{name}_raw": raw,
            }
        return columns | {"resolution": np.full(len(self.covered), resolution), "hours_covered": self.covered}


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
    windows = grid.windows(track, path, first, last)
    values: Floats = window_metrics(path[None], windows, windows.covered(grid.time))[0]
    return values


def _batches(fit: TrackFit, grid: Grid, draws: int | None, rng: np.random.Generator) -> Iterator[Points]:
    points = len(grid.time) + len(fit.track.time)
    draws = draws or int(np.clip(_POINTS_IN_ALL // points, *_USUAL_DRAWS))
    at_once = max(_POINTS_AT_ONCE // points, 1)
    for done in range(0, draws, at_once):
        yield fit.draw(grid.time, min(at_once, draws - done), rng)


def _stamps(track: Track, time: Floats) -> NDArray[Any]:
    stamps = track.clock.stamps(time)
    if not track.clock.calendar:
        return stamps
    # Hours in floating point can miss midnight by a microsecond.
    return np.asarray((stamps + np.timedelta64(500, "us")).astype("M8[ms]").astype(stamps.dtype))
