"""Which animals may have been near each other, and when, found without looking at every pair.

All the animals of a run share one series of numbered *ticks*. At each, an animal lies within some reach of
its nearest fix. Balls around blocks of ticks go into a k-d tree, and only pairs whose balls meet are
compared.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from truepath.analysis.ranges.density import on_ground
from truepath.analysis.resolution import usual_interval
from truepath.analysis.study import FittedAnimal
from truepath.arrays import Floats, Integers
from truepath.errors import TrackError
from truepath.limits import MAX_METRIC_STEPS
from truepath.tracks import Track
from truepath.tracks.clock import Clock
from truepath.tracks.measurements import nearest

# Ticks lie closer than the fixes, so that a share of time allows for what happened between those.
TICKS_A_STEP = 3

_BLOCK = 64
# The Earth's least radius of curvature, so that no distance is overstated.
_LEAST_RADIUS = 6_335_000.0


class Whereabouts(NamedTuple):
    segments: Floats  # (2, segments): their first and last times, on the clock that all animals share
    ticks: Integers
    place: Floats  # (ticks, axes), fixed to the ground
    reach: Floats


def shared_clock(track: Track) -> Clock:
    return Clock(np.datetime64(0, "us") if track.clock.calendar else None)


def clock_offset(track: Track) -> float:
    """The time on the shared clock at which the track's own starts."""
    return float(shared_clock(track).elapsed(track.clock.stamps(np.zeros(1)))[0])


def whereabouts(animal: FittedAnimal) -> list[Whereabouts]:
    track, tick = animal.track, animal.scales.resolution / TICKS_A_STEP
    segments = np.array(track.segments) + clock_offset(track)
    first, last = np.ceil(segments[0] / tick - 1e-6), np.floor(segments[1] / tick + 1e-6)
    if (count := (last + 1 - first).sum()) > MAX_METRIC_STEPS:
        raise TrackError(
            f"Its encounters would take {count:,.0f} times, and the limit is {MAX_METRIC_STEPS:,}. "
            "Set a coarser resolution."
        )
    ticks = np.concatenate([np.arange(*ends) for ends in zip(first, last + 1, strict=True)]).astype(np.int64)
    if not len(ticks):
        raise TrackError("It was tracked too briefly for encounters. Set a finer resolution.")
    return [Whereabouts(segments, ticks, *_envelope(animal, ticks * tick - clock_offset(track)))]


def _envelope(animal: FittedAnimal, time: Floats) -> tuple[Floats, Floats]:
    """The place at the nearest fix, and how far the animal could be from it at its fastest.

    It uses the posterior only at the fixes, where every run needs it anyway.
    """
    track = animal.track
    located, on_earth = animal.fit.locate(track.time), "lon" in track.frame.names
    east, north, _ = track.frame.from_plane(track.time, located.position)
    place = on_ground(east, north, on_earth).T * (_LEAST_RADIUS if on_earth else 1.0)
    xx, xy, yy = located.region
    major = np.sqrt((xx + yy) / 2 + np.hypot((xx - yy) / 2, xy))
    usual = usual_interval(track.time, track.segments, track.clock)
    steps = np.abs(np.diff(located.position)) + major[1:]
    longest = np.max(steps / np.maximum(np.diff(track.time) / usual, 1))
    fix = nearest(track.time, time)
    unseen = np.abs(time - track.time[fix]) / usual
    # Within a step it may wander as a Brownian path does. It strays no further than its whole track spans.
    roamed = np.minimum(longest * np.maximum(unseen, np.sqrt(unseen)), longest + np.ptp(place, axis=0).sum())
    return place[fix], 2 * major[fix] + roamed


def time_in_common(animals: Sequence[Whereabouts]) -> Floats:
    """(animals, animals): for how long both were tracked, outside the gaps of either."""
    edges = np.unique(np.concatenate([each.segments.ravel() for each in animals]))
    middles = (edges[1:] + edges[:-1]) / 2
    tracked = np.array([np.searchsorted(each.segments.T.ravel(), middles) % 2 for each in animals], float)
    return np.asarray(tracked * np.diff(edges) @ tracked.T)


class Near(NamedTuple):
    first: int  # the two animals' numbers, in order
    second: int
    rows: tuple[Integers, Integers]  # among each one's ticks, those at which they may be within the distance
    common: int  # how many ticks they share


def near_pairs(animals: Sequence[Whereabouts], distance: float) -> Iterator[Near]:
    for first, second in _candidates(animals, distance):
        one, other = animals[first], animals[second]
        _, ours, theirs = np.intersect1d(one.ticks, other.ticks, assume_unique=True, return_indices=True)
        apart = np.linalg.norm(one.place[ours] - other.place[theirs], axis=1)
        near = apart <= distance + one.reach[ours] + other.reach[theirs]
        if near.any():
            yield Near(first, second, (ours[near], theirs[near]), len(ours))


def _candidates(animals: Sequence[Whereabouts], distance: float) -> list[tuple[int, int]]:
    blocks, centres, radii = zip(*map(_balls, animals), strict=True)
    owner = np.repeat(np.arange(len(animals)), list(map(len, blocks)))
    block, centre, radius = np.concatenate(blocks), np.concatenate(centres), np.concatenate(radii)
    order = np.argsort(block, kind="stable")
    found = np.zeros((len(animals), len(animals)), bool)
    for rows in np.split(order, np.flatnonzero(np.diff(block[order])) + 1):
        # Of two balls that meet, the larger finds the other.
        within = KDTree(centre[rows]).query_ball_point(centre[rows], 2 * radius[rows] + distance)
        found[np.repeat(owner[rows], list(map(len, within))), owner[rows][np.concatenate(within)]] = True
    return [(one, other) for one, other in np.argwhere(np.triu(found | found.T, 1)).tolist()]


def _balls(animal: Whereabouts) -> tuple[Integers, Floats, Floats]:
    """The number, centre and radius of each block."""
    blocks, firsts, counts = np.unique(animal.ticks // _BLOCK, return_index=True, return_counts=True)
    centres = np.add.reduceat(animal.place, firsts) / counts[:, None]
    away = np.linalg.norm(animal.place - np.repeat(centres, counts, axis=0), axis=1) + animal.reach
    return blocks, centres, np.maximum.reduceat(away, firsts)
