"""Which animals may have been near each other, and when, found without looking at every pair.

All the animals of a run share one series of numbered *ticks*. At each, an animal lies within some reach of
its nearest fix. Balls around blocks of ticks go into a k-d tree, and only pairs whose balls meet are
compared.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from truepath.analysis.pairs import check_near_pairs, check_pairs
from truepath.analysis.resolution import usual_interval
from truepath.analysis.study import FittedAnimal
from truepath.arrays import Floats, Integers
from truepath.earth.space import apart, in_space
from truepath.errors import TrackError
from truepath.limits import MAX_METRIC_STEPS, MAX_NEAR_PAIRS
from truepath.tracks import Animal, Track
from truepath.tracks.clock import Clock
from truepath.tracks.measurements import nearest

# Ticks lie closer than the fixes, so that a share of time allows for what happened between those.
TICKS_A_STEP = 3

_BLOCK = 64
# These bound the memory that a crowd takes.
_BALLS_AT_ONCE, _SPANS_AT_ONCE = 256, 2048


class Whereabouts(NamedTuple):
    segments: Floats  # (2, segments): their first and last times, on the clock that all animals share
    ticks: Integers
    place: Floats  # (ticks, 3), in space
    reach: Floats


def shared_clock(own: Clock) -> Clock:
    return Clock(np.datetime64(0, "us") if own.calendar else None)


def clock_offset(track: Track) -> float:
    """The time on the shared clock at which the track's own starts."""
    return float(shared_clock(track.clock).elapsed(track.clock.stamps(np.zeros(1)))[0])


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
    located = animal.locate(track.time)
    east, north, _ = track.frame.from_plane(track.time, located.position)
    place = in_space(track.frame.names, east, north)
    xx, xy, yy = located.region
    major = np.sqrt(np.abs((xx + yy) / 2 + np.hypot((xx - yy) / 2, xy)))
    usual = usual_interval(track.time, track.segments, track.clock)
    steps = np.abs(np.diff(located.position)) + major[1:]
    longest = np.max(steps / np.maximum(np.diff(track.time) / usual, 1))
    fix = nearest(track.time, time)
    unseen = np.abs(time - track.time[fix]) / usual
    # Within a step it may wander as a Brownian path does. It strays no further than its whole track spans.
    roamed = np.minimum(longest * np.maximum(unseen, np.sqrt(unseen)), longest + np.ptp(place, axis=0).sum())
    return place[fix], 2 * major[fix] + roamed


def check_crowding(animals: Sequence[Animal], resolution: float, distance: float) -> None:
    """Refuse before any fitting, if the fixes alone show too many pairs."""
    check_pairs(len(animals))
    if math.comb(len(animals), 2) > MAX_NEAR_PAIRS:
        _candidates([_at_fixes(each, resolution / TICKS_A_STEP) for each in animals], distance)


def _at_fixes(animal: Animal, tick: float) -> Whereabouts:
    time = shared_clock(Clock.of(animal.stamps)).elapsed(animal.stamps)
    place = in_space(list(animal.coordinates), *animal.coordinates.values())
    return Whereabouts(time[[0, -1], None], (time // tick).astype(np.int64), place, np.zeros(len(time)))


def time_in_common(animals: Sequence[Whereabouts]) -> Floats:
    """(animals, animals): for how long both were tracked, outside the gaps of either."""
    edges = np.unique(np.concatenate([each.segments.ravel() for each in animals]))
    common = np.zeros((len(animals), len(animals)))
    for first in range(0, len(edges) - 1, _SPANS_AT_ONCE):
        ends = edges[first : first + _SPANS_AT_ONCE + 1]
        middles = (ends[1:] + ends[:-1]) / 2
        tracked = np.array([np.searchsorted(each.segments.T.ravel(), middles) % 2 for each in animals], float)
        common += tracked * np.diff(ends) @ tracked.T
    return common


class Near(NamedTuple):
    first: int  # the two animals' numbers, in order
    second: int
    rows: tuple[Integers, Integers]  # among each one's ticks, those at which they may be within the distance
    common: int  # how many ticks they share


def near_pairs(animals: Sequence[Whereabouts], distance: float) -> Iterator[Near]:
    for first, second in _candidates(animals, distance):
        one, other = animals[first], animals[second]
        _, ours, theirs = np.intersect1d(one.ticks, other.ticks, assume_unique=True, return_indices=True)
        near = apart(one.place[ours], other.place[theirs]) <= distance + one.reach[ours] + other.reach[theirs]
        if near.any():
            yield Near(first, second, (ours[near], theirs[near]), len(ours))


def _candidates(animals: Sequence[Whereabouts], distance: float) -> list[tuple[int, int]]:
    blocks, centres, radii = zip(*map(_balls, animals), strict=True)
    owner = np.repeat(np.arange(len(animals)), list(map(len, blocks)))
    block, centre, radius = np.concatenate(blocks), np.concatenate(centres), np.concatenate(radii)
    order = np.argsort(block, kind="stable")
    found: set[int] = set()
    for rows in np.split(order, np.flatnonzero(np.diff(block[order])) + 1):
        tree = KDTree(centre[rows])
        for some in np.array_split(rows, len(rows) // _BALLS_AT_ONCE + 1):
            # Of two balls that meet, the larger finds the other.
            within = tree.query_ball_point(centre[some], 2 * radius[some] + distance)
            one, other = np.repeat(some, list(map(len, within))), rows[np.concatenate(within)]
            meet = apart(centre[one], centre[other]) <= radius[one] + radius[other] + distance
            first, second = np.sort(owner[[one[meet], other[meet]]], axis=0)
            found.update((first * len(animals) + second)[first < second].tolist())
            check_near_pairs(len(found))
    return [divmod(pair, len(animals)) for pair in sorted(found)]


def _balls(animal: Whereabouts) -> tuple[Integers, Floats, Floats]:
    """The number, centre and radius of each block."""
    blocks, firsts, counts = np.unique(animal.ticks // _BLOCK, return_index=True, return_counts=True)
    centres = np.add.reduceat(animal.place, firsts) / counts[:, None]
    away = np.linalg.norm(animal.place - np.repeat(centres, counts, axis=0), axis=1) + animal.reach
    return blocks, centres, np.maximum.reduceat(away, firsts)
