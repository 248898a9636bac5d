"""Draws given the barrier, at the knots.

Each starts as a free draw, and where that is clear it is kept: so far this is rejection sampling. A blocked
window is drawn again, the widest first, since its ends then matter least. What is still blocked takes
another draw's way, or failing that a route. Markov moves then run on what was taken or routed.
"""

from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Flags, Points
from truepath.inference.barriers.course import Course, Ground
from truepath.inference.barriers.detours import find_detours
from truepath.inference.barriers.splicing import Chains, Draws, borrow, sweep
from truepath.inference.fits.base import TrackFit

# Draws times knots, within these bounds on the draws.
_POINTS, _KEPT, _DONORS = 100_000, (64, 200), (96, 512)
_WIDTHS = (128, 64, 32, 16, 8, 4, 2)
# The widest window spans about this many intervals. Beyond them the fixes have all but hidden the barrier.
_INTERVALS_A_WINDOW = 4
_MENDING_TRIES, _MIXING_TRIES = 12, 2
# The sweeps that a step is owed, by how it was mended.
_BORROWED, _ROUTED = 2, 20


class Ensemble(NamedTuple):
    course: Course
    chains: Chains
    impassable: Flags  # for each interval, as in `Detours`
    long: Flags

    @classmethod
    def given(cls, fit: TrackFit, ground: Ground) -> tuple[Self, Points]:
        """Also the free draws that they started from. The same fixes always give the same ensemble."""
        rng, pieces = np.random.default_rng(0), ground.pieces()
        for _ in range(2):
            course = Course.of(ground, pieces)
            count = int(np.clip(_POINTS // len(course.time), *_KEPT))
            donors, chains = _mended(fit, ground, course, count, rng)
            detours = find_detours(ground, course, chains, donors.points, _ROUTED, rng)
            if not detours.needed.any():
                break
            pieces = np.maximum(pieces, detours.needed)
        course.held[:] &= np.repeat(~detours.impassable, np.diff(course.fixes))
        chains.blocked[:] &= course.held
        _finish(ground, course, donors, chains, detours.guides, rng)
        return cls(course, chains, detours.impassable, detours.long), donors.points[:count]

    def draws(self, fit: TrackFit, ground: Ground, count: int, rng: np.random.Generator) -> Draws:
        """Some of those that are kept or, if they are too few, new ones."""
        if count <= len(self.chains.points):
            rows = rng.choice(len(self.chains.points), count, replace=False)
            return Draws(self.chains.points[rows], self.chains.speed[rows])
        donors, chains = _mended(fit, ground, self.course, count, rng)
        _finish(ground, self.course, donors, chains, self.chains, rng)
        return Draws(chains.points, chains.speed)


def _widths(ground: Ground, course: Course) -> list[int]:
    widest = _INTERVALS_A_WINDOW * np.diff(course.fixes)[ground.near].mean()
    return [width for width in _WIDTHS if width < 1.5 * widest]


def _mended(
    fit: TrackFit, ground: Ground, course: Course, count: int, rng: np.random.Generator
) -> tuple[Draws, Chains]:
    size, walls = len(course.time), ground.walls
    free = fit.paths(course.time, max(count, int(np.clip(2 * _POINTS // size, *_DONORS))), rng)
    speed = np.zeros(free.points.shape) if free.speed is None else np.ascontiguousarray(free.speed)
    donors = Draws(ground.chart.from_plane(course.time, free.points), speed)
    blocked = course.blocked(walls, donors.points[:count])
    chains = Chains(
        donors.points[:count].copy(), speed[:count].copy(), blocked, np.zeros(blocked.shape, np.int8)
    )
    widths, redrawn = _widths(ground, course), blocked.copy()
    for width in widths:
        for first in (-1, -1 - width // 2):
            sweep(walls, course.held, donors, chains, blocked, width, first, _MENDING_TRIES, rng)
    # The ends of those windows knew nothing of the barrier between them, so they are drawn again in turn.
    sweep(walls, course.held, donors, chains, redrawn, widths[0], -1 - widths[0] // 2, _MENDING_TRIES, rng)
    borrow(walls, course.held, chains, Chains._make(each.copy() for each in chains), 16, _BORROWED, rng)
    return donors, chains


def _finish(
    ground: Ground, course: Course, donors: Draws, chains: Chains, guides: Chains, rng: np.random.Generator
) -> None:
    # With a margin of the whole track, a guide always fits.
    borrow(ground.walls, course.held, chains, guides, 2 * len(course.time), _BORROWED, rng)
    for done in range(chains.owed.max()):
        due = chains.owed > done
        for width in _widths(ground, course) if done < _BORROWED else _WIDTHS[2:]:
            first = -1 - int(rng.integers(width))
            sweep(ground.walls, course.held, donors, chains, due, width, first, _MIXING_TRIES, rng)
    # On a route the animal is under way, whatever the free draws were doing. `speed` is an SD on each axis.
    pace = np.abs(np.diff(chains.points)) / np.diff(course.time) / np.sqrt(2)
    np.maximum(chains.speed[:, 1:], pace * (chains.owed == _ROUTED), out=chains.speed[:, 1:])
