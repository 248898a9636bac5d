"""A first path that is clear of the barrier, where no free draw is. The sampler then moves on from it."""

from typing import NamedTuple

import numpy as np

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.earth.routes import length, ways_round
from truepath.earth.walls import are_clear, nearest_allowed
from truepath.inference.barriers.course import Course, Ground
from truepath.inference.barriers.splicing import Chains

_GUIDES = 64
# A way round must be this many times the straight step for the user to be told of it.
_LONG_WAY = 3.0


class Detours(NamedTuple):
    guides: Chains  # alike, but for the side on which they pass islands
    impassable: Flags  # the intervals with no way round
    needed: Integers  # the steps that each needs, where its way has more corners than it has knots
    long: Flags  # those in which the way round is far longer than the straight step


def find_detours(
    ground: Ground, course: Course, chains: Chains, donors: Points, owed: int, rng: np.random.Generator
) -> Detours:
    """Mend the first chain. Where it is blocked, its fixes move off the barrier and are joined by routes."""
    walls, fixes, path = ground.walls, course.fixes, chains.points[0].copy()
    blocked = np.logical_or.reduceat(chains.blocked[0], fixes[:-1])
    ends = fixes[np.append(blocked, False) | np.append(False, blocked)]
    path[ends] = nearest_allowed(walls, path[ends])
    blocked |= np.logical_or.reduceat(course.blocked(walls, path[None])[0], fixes[:-1])
    guides = Chains._make(np.repeat(each[:1], _GUIDES if blocked.any() else 1, axis=0) for each in chains)
    guides.points[:], guides.blocked[:] = path, False
    found = Detours(guides, np.zeros_like(blocked), np.zeros(len(blocked), int), np.zeros_like(blocked))
    for interval in np.flatnonzero(blocked):
        first, last = fixes[interval : interval + 2]
        knots, time = slice(first, last + 1), course.time[first : last + 1]
        start, end, own = path[first], path[last], donors[:, knots]
        # The mean square of the free draws' length, which a Brownian path has on its two axes together.
        spread = float(np.mean(np.abs(np.diff(own)).sum(axis=1) ** 2))
        longest = max(ground.top_speed * (time[-1] - time[0]), 4 * spread**0.5, _LONG_WAY * abs(end - start))
        ways = [path[[first, last]]]
        if not are_clear(walls, ways[0][:1], ways[0][1:])[0]:
            ways = ways_round(ground.allowed, walls, start, end, longest) if start != end else []
        fitting = [way for way in ways if len(way) <= len(time)]
        if ways and len(ways[0]) > len(time):
            found.needed[interval] = 3 * len(ways[0])
        if not fitting:
            found.impassable[interval] = True
            continue
        lengths = np.array([length(way) for way in fitting])
        found.long[interval] = lengths[0] > _LONG_WAY * max(abs(end - start), spread**0.5)
        chances = np.exp((lengths[0] ** 2 - lengths**2) / spread).cumsum()
        chosen = np.searchsorted(chances, chances[-1] * (rng.permutation(_GUIDES) + 0.5) / _GUIDES)
        guides.points[:, knots] = np.array([_walked(way, time) for way in fitting])[chosen]
        guides.owed[:, first:last] = owed
    return found


def _walked(way: Points, time: Floats) -> Points:
    """At as even a pace as has a knot on each corner."""
    along, order = np.append(0, np.abs(np.diff(way)).cumsum()), np.arange(len(way))
    spare = np.rint((len(time) - len(way)) * along / (along[-1] or 1))
    spare[-1] = len(time) - len(way)
    return np.interp(np.arange(len(time)), order + spare, way)
