"""An animal's metrics, whole and by window, and its speed and behaviour, all from one stream of draws."""

from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from truepath.analysis.along import Along, SpeedAndTurning
from truepath.analysis.behaviour import SHARES, Behaviour, Decoder, time_in_states
from truepath.analysis.curves import curved_distance
from truepath.analysis.measures import (
    Interval,
    Measure,
    Moments,
    check_measure_draws,
    draw_batches,
    estimate,
    interval,
)
from truepath.analysis.metrics import DISPLACEMENTS, FRACTIONS, METRICS, Windows, pooled, window_metrics
from truepath.analysis.resolution import Scales, mostly_unseen, speed_is_resolved, unresolved, usual_interval
from truepath.analysis.windows import Window
from truepath.arrays import Columns, Floats, Integers
from truepath.inference.fits.base import TrackFit
from truepath.tracks import Track
from truepath.tracks.measurements import nearest
from truepath.tracks.paths import Grid, Paths

# By default a track gets as many draws as make up this many points, within these bounds.
_POINTS_IN_ALL, _USUAL_DRAWS = 100_000, (30, 200)
_POINTS_AT_ONCE = 6_000_000
_CURVE_DRAWS = 10


class Movement(NamedTuple):
    whole: Columns  # one row
    windows: Columns  # empty unless asked for
    along: Along
    behaviour: Behaviour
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

    few = first[: max(_CURVE_DRAWS, _POINTS_IN_ALL // len(grid.time))]
    few = replace(few, points=few.points.copy(), speed=None)
    decoder, speed_and_turning = Decoder(first, seed), SpeedAndTurning(grid)
    metrics = [_WindowMetrics(first, each) for each in ([None, window] if window else [None])]
    batches = chain(iter([first]), batches)
    del first

    def in_windows(paths: Paths) -> Floats:
        states = decoder.states(paths)
        return np.concatenate([each(paths, states) for each in metrics], axis=-1)

    local, together = estimate(
        batches,
        Measure(lambda paths: speed_and_turning(paths.points, paths.detours), Moments),
        Measure(in_windows, Moments),
    )
    found = [Interval(*part) for part in np.split(np.array(together), [1], axis=-1)]
    whole, *windows = (
        each.columns(own, resolution, resolved) for each, own in zip(metrics, found, strict=False)
    )
    curved = _curved(fit, few, Interval(*(each[0] for each in found[0])), usual, seed)
    with np.errstate(invalid="ignore"):
        speed = Interval(*np.array(curved) / whole["hours_covered"])
    whole |= curved.columns("curved_distance") | speed.columns("curved_speed")
    along = Along.of(grid, local, resolution)
    if not resolved:
        along.values[:] = np.nan
    return Movement(whole, windows[0] if windows else {}, along, decoder.behaviour(), note)


def _curved(fit: TrackFit, few: Paths, distance: Interval, usual: float, seed: int) -> Interval:
    """It is measured where the fixes pin the path. At another resolution, that takes draws of its own."""
    time = Grid.even(fit.track, usual).time
    if not np.array_equal(time, few.elapsed) or len(few) < 2:
        few = fit.paths(time, _CURVE_DRAWS, fit.track.generator(seed))
        distance = interval(few.steps.sum(axis=1, keepdims=True))
    return curved_distance(few, distance)


class _WindowMetrics:
    """The measure of `METRICS` and `SHARES` over each window, or with no window over the whole track."""

    def __init__(self, reference: Paths, window: Window | None) -> None:
        track, self.grid = reference.track, (grid := reference.grid)
        self.labels: Columns = {}
        self.pools: Integers | None = None
        first, last = np.array([[0], [len(grid.time) - 1]])
        if window is not None:
            keys, first, last = _spells(track, grid, window)
            if window.pooled:
                keys, self.pools = np.unique(keys, return_inverse=True)
            self.labels = window.labels(track, keys) | {"fixes": window.fixes_in(track, keys)}
        self.windows = Windows.on_earth(track, grid, reference.points[0], first, last)
        self.covered = self.windows.covered(grid.time)
        self.raw = _of_raw_fixes(track, grid.time[first], grid.time[last], self.pools)

    def __call__(self, paths: Paths, states: NDArray[np.int8]) -> Floats:
        hours = time_in_states(states, self.grid, self.windows.first)
        with np.errstate(invalid="ignore"):
            shares = pooled(hours, self.pools) / pooled(self.covered, self.pools)
        return np.hstack(
            [window_metrics(paths.points, self.windows, self.covered, self.pools, paths.detours), shares]
        )

    def columns(self, found: Interval, resolution: float, resolved: bool) -> Columns:
        columns = dict(self.labels)
        for name, *summary, raw in zip(METRICS, *found, self.raw, strict=False):
            values = np.minimum(summary, 1.0 if name in FRACTIONS else np.inf)
            if not resolved and name not in DISPLACEMENTS:
                values[:] = np.nan
            columns |= Interval(*values).columns(name) | {f"{name}_raw": raw}
        for row, name in enumerate(SHARES, len(METRICS)):
            columns |= Interval(*np.minimum([each[row] for each in found], 1.0)).columns(name)
        covered = pooled(self.covered, self.pools)
        return columns | {"resolution": np.full(len(covered), resolution), "hours_covered": covered}


def _spells(track: Track, grid: Grid, window: Window) -> tuple[Integers, Integers, Integers]:
    """The key, first point and last point of each unbroken spell. A step goes where its middle lies."""
    steps = np.flatnonzero(grid.counted)
    keys = window.keys(track, (grid.time[steps] + grid.time[steps + 1]) / 2)
    firsts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
    lasts = np.flatnonzero(np.diff(keys, append=keys[-1:] + 1))
    return keys[firsts], steps[firsts], steps[lasts] + 1


def _of_raw_fixes(track: Track, starts: Floats, ends: Floats, pools: Integers | None) -> Floats:
    """The metrics of the straight lines from fix to fix, cut at the windows' ends."""
    cuts = np.union1d(starts, ends)
    cuts = cuts[track.time[nearest(track.time, cuts)] != cuts]
    places = np.searchsorted(track.time, cuts)
    path = np.insert(track.position, places, np.interp(cuts, track.time, track.position))
    grid = Grid.at(track, np.insert(track.time, places, cuts))
    first: Integers = np.searchsorted(grid.time, starts)
    last = np.searchsorted(grid.time, ends, side="right") - 1
    # Of several fixes at the instant where two windows meet, the first is the meeting point.
    last[:-1] = np.minimum(last[:-1], first[1:])
    windows = Windows.on_earth(track, grid, path, first, last)
    values: Floats = window_metrics(path[None], windows, windows.covered(grid.time), pools)[0]
    return values
