"""The time that each two animals spent within a distance of each other, and its bouts.

proximity.py finds when a pair may have been near, and the animals' own draws narrow that down. At those times
the pair's separation is drawn from the model in models/separation.py, and each draw is measured. Other pairs
cost nothing.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, uniform_filter1d
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from truepath.analysis.measures import Interval, Ranks, draw_batches
from truepath.analysis.proximity import (
    TICKS_A_STEP,
    Near,
    Whereabouts,
    clock_offset,
    near_pairs,
    shared_clock,
    time_in_common,
)
from truepath.analysis.study import FittedAnimal, Study
from truepath.arrays import Columns, Flags, Floats, Integers, Points
from truepath.earth.space import apart, in_space
from truepath.errors import InputError
from truepath.models.separation import Sightings, separations
from truepath.threads import in_threads
from truepath.tracks import Track
from truepath.tracks.clock import Clock, Stamps, column_of
from truepath.tracks.lengths import length_of
from truepath.tracks.measurements import nearest

# Of each animal. A pair has twice as many, since each is paired with two of the other animal's.
DRAWS = 48

type Numbers = tuple[int, int]  # of a pair's two animals

# The animals' draws are kept for their next pairs, up to about this many points in all.
_POINTS_KEPT = 30_000_000
# The pair's model also sees this many fixes of each animal on either side of the times when they may be near.
_CONTEXT = 4
# With fewer fixes of either animal, nothing can be learnt of a bond.
_FEWEST_FIXES = 3
# Errors that are more alike than this from fix to fix count as this much alike.
_MOST_ALIKE = 0.9
_MEASURES = ("share", "hours", "bouts")


class Encounters(NamedTuple):
    pairs: pd.DataFrame
    bouts: pd.DataFrame
    within: str  # the distance, in words
    tracked: dict[str, Stamps]  # (2, segments) for each animal

    def closest(self, most: int) -> pd.DataFrame:
        """Of the pairs that met, those with the largest shares."""
        return self.pairs[self.pairs["share"] > 0].nlargest(most, "share")


def all_encounters(study: Study) -> pd.DataFrame:
    return study.once(encounters_of).pairs


def all_bouts(study: Study) -> pd.DataFrame:
    return study.once(encounters_of).bouts


def encounters_of(study: Study) -> Encounters:
    if study.settings.encounters is None:
        raise InputError('Encounters need a distance, such as encounters="200m".')
    distance, found = length_of(study.settings.encounters), dict(study.parts("whereabouts"))
    ids, animals = list(found), list(found.values())
    tracked = time_in_common(animals) if animals else np.zeros((0, 0))
    ones, others = np.nonzero(np.triu(tracked, 1))
    if not len(ones):
        study.remark("No two animals were tracked at the same time, so there are no encounters.")

    measured, bouts = np.zeros((len(ones), 3, len(_MEASURES))), {}
    places = ones * len(ids) + others
    near = (each for each in near_pairs(animals, distance) if tracked[each[:2]]) if len(ones) else ()
    for (first, second), figures, spells in _meetings(study, found, near, distance):
        row = np.searchsorted(places, first * len(ids) + second)
        measured[row] = figures * [1, tracked[first, second], 1]
        if spells:
            bouts[row] = spells

    names = pd.array(ids, dtype="str")
    columns: dict[str, Any] = {"id": names.take(ones), "other": names.take(others)}
    for name, values in zip(_MEASURES, measured.T, strict=True):
        columns |= Interval(*values).columns(name)
    stated = {
        "hours_tracked": tracked[ones, others],
        "within": distance,
        "resolution": study.scales.resolution,
    }
    axes = [name for name in ("lon", "lat", "x", "y") if name in study.fixes]
    listed = pd.DataFrame(columns=["id", "other", "start", "end", "hours", "chance", "separation", *axes])
    if parts := [bouts[row] for row in sorted(bouts)]:
        listed = pd.DataFrame(
            {name: column_of(np.concatenate([each[name] for each in parts])) for name in parts[0]}
        )
    clock = shared_clock(study.animal(ids[0]).track.clock) if ids else Clock()
    spans = {name: clock.stamps(each.segments) for name, each in found.items()}
    words = f"{distance:,g}{' m' * (study.units[0] == 'm')}"
    return Encounters(pd.DataFrame(columns | stated), listed, words, spans)


def _meetings(
    study: Study, animals: dict[str, Whereabouts], near: Iterable[Near], distance: float
) -> Iterator[tuple[Numbers, Floats, Columns | None]]:
    """For each pair that met: the (3, measures) of its intervals, with `hours` as a share, and any bouts."""
    ids, tick = list(animals), study.scales.resolution / TICKS_A_STEP
    needed, common = [np.zeros(len(each.ticks), bool) for each in animals.values()], {}
    for each in near:
        common[each.first, each.second] = each.common
        for number, rows in zip(each[:2], each.rows, strict=True):
            needed[number][rows] = True
    drawn: dict[int, _Drawn] = {}

    def draw(number: int) -> _Drawn:
        return _Drawn.of(study.animal(ids[number]), animals[ids[number]].ticks, needed[number])

    def meet(numbers: Numbers) -> tuple[Numbers, Floats, Columns | None] | None:
        if not (pair := _Pair.of(drawn[numbers[0]], drawn[numbers[1]], distance)):
            return None
        within = pair.apart <= distance
        share = within.sum(axis=1) / common[numbers]
        (ranks := Ranks()).add(np.column_stack([share, share, _count_bouts(pair.ticks, within)]))
        return numbers, np.array(ranks.interval()), pair.bouts(within, tick)

    for batch in _batches(list(common), DRAWS * np.array([each.sum() for each in needed])):
        members = {number for numbers in batch for number in numbers}
        drawn = {number: each for number, each in drawn.items() if number in members}
        new = sorted(members - drawn.keys())
        # The animals share any barrier, whose geometry is not safe in two threads.
        drawn |= zip(new, (map if study.settings.has_barrier else in_threads)(draw, new), strict=True)
        yield from filter(None, in_threads(meet, batch))


def _batches(pairs: list[Numbers], points: Integers) -> Iterator[list[Numbers]]:
    """Each holds the pairs between two blocks of animals, whose draws fit in memory together."""
    if not pairs:
        return
    links = coo_array((np.ones(len(pairs)), tuple(np.transpose(pairs))), (len(points), len(points)))
    # Animals that meet go side by side, so that few are drawn twice.
    order, block = np.argsort(connected_components(links, False)[1], kind="stable"), np.empty_like(points)
    block[order] = points[order].cumsum() // (_POINTS_KEPT // 2)

    def blocks(pair: Numbers) -> Numbers:
        return block[pair[0]], block[pair[1]]

    yield from (list(batch) for _, batch in groupby(sorted(pairs, key=blocks), blocks))


class _Drawn(NamedTuple):
    """What a pair needs of one animal's own posterior. Times are in steps, on the shared clock."""

    track: Track
    resolution: float
    entropy: int  # for the random numbers of its pairs
    ticks: Integers
    centre: Floats  # (2, ticks): the mean of the draws, east and north
    place: Floats  # (ticks, 3): the same in space
    strays: NDArray[np.complex64]  # (draws, ticks): each draw less that mean, to the local east and north
    reach: Floats  # the farthest of them, but for one
    pace: Floats  # at each tick, the variance of a step on each axis
    fix_time: Floats
    fix_centre: Floats
    fix_variance: Floats

    @classmethod
    def of(cls, animal: FittedAnimal, ticks: Integers, needed: Flags) -> Self:
        """At the ticks that are `needed`, and on past the fixes that a pair's model sees around them."""
        track, resolution, offset = animal.track, animal.scales.resolution, clock_offset(animal.track)
        fixes, time = np.unique(track.time), ticks * resolution / TICKS_A_STEP - offset
        following, seen = np.searchsorted(fixes, time), np.zeros(len(fixes) + 1, bool)
        seen[following[needed]] = True
        seen = maximum_filter1d(seen, 2 * _CONTEXT + 3)
        kept = maximum_filter1d(seen[following], 2 * TICKS_A_STEP + 1)
        ticks, fixes, size = ticks[kept], fixes[seen[:-1]], np.count_nonzero(kept)
        time, rows = np.unique(np.append(time[kept], fixes), return_inverse=True)
        batches = draw_batches(animal.fit, time, DRAWS, animal.settings.seed)
        points = np.concatenate([paths.points for paths in batches])
        mean = points.mean(axis=0)
        east, north, turn = track.frame.from_plane(time, mean)
        centre, (at_ticks, at_fixes) = np.array([east, north]), np.split(rows, [size])
        pace = _pace(points[: DRAWS // 2, at_ticks], ticks)
        points -= mean
        strays = (points[:, at_ticks] * turn[at_ticks].conj()).astype(np.complex64)
        return cls(
            track=track,
            resolution=resolution,
            entropy=int(track.generator(animal.settings.seed).integers(2**32)),
            ticks=ticks,
            centre=centre[:, at_ticks],
            place=in_space(track.frame.names, *centre[:, at_ticks]),
            strays=strays,
            reach=np.partition(np.abs(strays), -2, axis=0)[-2].astype(float),
            pace=pace,
            fix_time=(fixes + offset) / resolution,
            fix_centre=centre[:, at_fixes],
            fix_variance=_as_independent(points[:, at_fixes]),
        )

    def on_plane(self, steps: Floats, centre: Floats) -> tuple[Points, Points]:
        """Any animal's places on this one's plane, which is true near it."""
        return self.track.frame.to_plane(steps * self.resolution - clock_offset(self.track), *centre)

    def fixes_near(self, steps: Floats) -> Integers:
        beside = np.unique(np.searchsorted(self.fix_time, steps))[:, None] + np.arange(-_CONTEXT, _CONTEXT)
        return np.unique(beside.clip(0, len(self.fix_time) - 1))


def _pace(points: Points, ticks: Integers) -> Floats:
    whole = np.flatnonzero(ticks[TICKS_A_STEP:] - ticks[:-TICKS_A_STEP] == TICKS_A_STEP)
    if not len(whole):
        return np.zeros(len(ticks))
    squares = np.mean(np.abs(points[:, whole + TICKS_A_STEP] - points[:, whole]) ** 2, axis=0) / 2
    smooth = uniform_filter1d(squares, TICKS_A_STEP).clip(min=1e-6 * squares.mean())
    return np.asarray(np.interp(ticks, ticks[whole] + TICKS_A_STEP / 2, smooth))


def _as_independent(errors: Points) -> Floats:
    """For each time, the variance of independent errors that would say as much as these correlated ones."""
    variance = np.mean(errors.real**2 + errors.imag**2, axis=0) / 2
    shared = np.mean((errors[:, 1:] * errors[:, :-1].conj()).real, axis=0) / 2
    alike = np.pad(shared / np.sqrt(variance[1:] * variance[:-1]).clip(min=1e-300), 1, "edge")
    alike = ((alike[1:] + alike[:-1]) / 2).clip(0, _MOST_ALIKE)
    return np.asarray(variance * (1 + alike) / (1 - alike))


class _Pair(NamedTuple):
    one: _Drawn
    other: _Drawn
    ticks: Integers  # at which they may be near
    middle: Points  # on the first one's plane
    apart: Floats  # (draws, ticks)

    @classmethod
    def of(cls, one: _Drawn, other: _Drawn, distance: float) -> Self | None:
        """None if their own draws show that they were never near."""
        _, ours, theirs = np.intersect1d(one.ticks, other.ticks, assume_unique=True, return_indices=True)
        kept = apart(one.place[ours], other.place[theirs]) <= distance + one.reach[ours] + other.reach[theirs]
        if not kept.any():
            return None
        ours, theirs = ours[kept], theirs[kept]
        steps = one.ticks[ours] / TICKS_A_STEP
        here, turn = one.on_plane(steps, one.centre[:, ours])
        there, twist = one.on_plane(steps, other.centre[:, theirs])
        first, second = here + turn * one.strays[:, ours], there + twist * other.strays[:, theirs]
        drawn = np.vstack([first - second, first - second[::-1]])
        if seen := _sightings(one, other, steps):
            drawn = separations(seen, steps, drawn, np.random.default_rng([one.entropy, other.entropy]))
        return cls(one, other, one.ticks[ours], (here + there) / 2, np.abs(drawn))

    def bouts(self, within: Flags, tick: float) -> Columns | None:
        """Spells in which they were more likely near than not. A break of under one step does not end one."""
        track, chance = self.one.track, within.mean(axis=0)
        if not len(likely := np.flatnonzero(chance >= 0.5)):
            return None
        firsts = np.flatnonzero(np.diff(self.ticks[likely], prepend=-np.inf) > TICKS_A_STEP)
        counts = np.diff(firsts, append=len(likely))
        first, last, middle = likely[firsts], likely[firsts + counts - 1], likely[firsts + counts // 2]
        ends = shared_clock(track.clock).stamps(
            (self.ticks[[first, last]] + np.array([[-0.5], [0.5]])) * tick
        )
        if track.clock.calendar:
            ends = (ends + np.timedelta64(500, "us")).astype("M8[ms]").astype(ends.dtype)
        place = track.frame.from_plane(self.ticks[middle] * tick - clock_offset(track), self.middle[middle])
        return {
            "id": np.full(len(first), track.id),
            "other": np.full(len(first), self.other.track.id),
            "start": ends[0],
            "end": ends[1],
            "hours": (self.ticks[last] + 1 - self.ticks[first]) * tick,
            "chance": np.add.reduceat(chance[likely], firsts) / counts,
            "separation": np.add.reduceat(np.median(self.apart[:, likely], axis=0), firsts) / counts,
            **dict(zip(track.frame.names, place, strict=False)),
        }


def _sightings(one: _Drawn, other: _Drawn, steps: Floats) -> Sightings | None:
    """Both animals' fixes around these times, as their own posteriors have corrected them."""
    parts = []
    for each, side in ((one, 0.5), (other, -0.5)):
        rows = each.fixes_near(steps)
        if len(rows) < _FEWEST_FIXES or not each.pace.all():
            return None
        time = each.fix_time[rows]
        position, _ = one.on_plane(time, each.fix_centre[:, rows])
        parts.append((time, position, each.fix_variance[rows], np.full(len(rows), side)))
    # In a long silence of both, they may part and meet again.
    fixes, whole = np.union1d(parts[0][0], parts[1][0]), steps[steps % 1 == 0]
    silent = whole[np.abs(fixes[nearest(fixes, whole)] - whole) > 1.5]
    parts.append((silent, np.zeros(len(silent), complex), np.zeros(len(silent)), np.zeros(len(silent))))
    time, position, variance, sides = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(time, kind="stable")
    time = time[order]
    # The pace over the interval that leads to each sighting.
    middles = TICKS_A_STEP * (time - np.diff(time, prepend=time[0]) / 2)
    pace = (np.interp(middles, one.ticks, one.pace) + np.interp(middles, other.ticks, other.pace)) / 2
    return Sightings(time, position[order], np.maximum(variance[order], 1e-8 * pace), sides[order], pace)


def _count_bouts(ticks: Integers, within: Flags) -> Integers:
    """For each draw, the unbroken spells that show at whole steps."""
    whole = ticks % TICKS_A_STEP == 0
    near, follows = within[:, whole], np.diff(ticks[whole]) == TICKS_A_STEP
    return np.asarray(near.sum(axis=1) - (near[:, 1:] & near[:, :-1] & follows).sum(axis=1))
