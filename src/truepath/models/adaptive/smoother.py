"""The path given a history, which is Gaussian: its mean and covariance, or draws from it.

A backward square-root information filter turns each step into its law given all the later fixes. Running
those laws forward then smooths, or draws.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Flags, Floats, Integers
from truepath.kalman.compiling import compiled
from truepath.kalman.general import Conditional, Evidence, Gaussian
from truepath.kalman.lanes import WIDTH
from truepath.kalman.tracing import Traced, lane_array, traced
from truepath.models.adaptive.histories import Histories, include_fix, include_place
from truepath.models.adaptive.movement import MOTION_SIZE, SPEED, step_over
from truepath.models.adaptive.places import PlaceTable
from truepath.models.adaptive.state import (
    POSITION_ROWS,
    STATES,
    STEP_SIZE,
    STORED,
    Alike,
    Law,
    Observations,
    Step,
    X,
    Y,
    copy_state,
    of_level,
)
from truepath.threads import ahead_in_threads

# The kinds of point. The times before the first knot are reached last, by turning back to that knot.
START, KNOT, BETWEEN, TURN = range(4)
# Beyond each end, levels switch at these distances, in usual intervals.
OUTWARD = 2.0 ** np.arange(16)

# A longer timeline is cut at evenly spaced knots, and wherever a block would still be longer.
_POINTS_AT_ONCE, _KNOTS_AT_ONCE = 4096, 1024


class Timeline(NamedTuple):
    """The knots and the times asked for. Each entry describes a point and the step to it."""

    kind: Integers
    span: Floats  # in usual intervals; negative going back
    knot: Integers  # whose level it takes; past the track's own come those beyond its end, then its start
    leap: Floats
    wanted: Flags

    @classmethod
    def of(cls, knots: Floats, leaps: Floats, time: Floats, interval: float) -> tuple[Self, Integers]:
        """Also the place of each time among the wanted points."""
        asked, rows = np.unique(time, return_inverse=True)
        ends = np.searchsorted(asked, knots[0]), np.searchsorted(asked, knots[-1], side="right")
        before, inner, after = np.split(asked, ends)
        places = np.searchsorted(knots, inner)
        new = knots[places] != inner
        at = places[new]
        times, knot = np.insert(knots, at, inner[new]), np.insert(np.arange(len(knots)), at, at)
        kind, wanted = np.insert(np.full(len(knots), KNOT), at, BETWEEN), np.zeros(len(times), bool)
        kind[0], wanted[places + np.cumsum(new) - new] = START, True
        span, whole = np.diff(times, prepend=times[0]), np.diff(knots, prepend=knots[0])[knot]
        leap = leaps[knot] * np.divide(span, whole, np.ones(len(span)), where=whole > 0)
        onward = cls._outward((after - knots[-1]) / interval, len(knots))
        back = cls._outward((knots[0] - before[::-1]) / interval, len(knots) + len(OUTWARD))
        back.kind[:1], back.span[:] = TURN, -back.span
        parts = cls(kind, span / interval, knot, leap, wanted), onward, back
        early = rows < len(before)
        rows = np.where(early, len(asked) - 1 - rows, rows - len(before))
        return cls._make(map(np.concatenate, zip(*parts, strict=True))), rows

    def blocks(self) -> list[Self]:
        return self.cut() if len(self.span) > _POINTS_AT_ONCE else [self]

    def cut(self) -> list[Self]:
        count = len(self.span)
        cuts = np.flatnonzero((self.kind == KNOT) & (self.knot % _KNOTS_AT_ONCE == 0)) + 1
        ends = pairwise([0, *cuts, count])
        firsts = [first for start, end in ends for first in range(start, end, _POINTS_AT_ONCE)]
        return [
            type(self)._make(each[first:last] for each in self) for first, last in pairwise([*firsts, count])
        ]

    @property
    def last_knot(self) -> int | None:
        """If it ends at one."""
        return int(self.knot[-1]) if self.kind[-1] == KNOT else None

    @classmethod
    def _outward(cls, distances: Floats, first_knot: int) -> Self:
        points = np.append(distances, OUTWARD[distances.max(initial=0) > OUTWARD])
        order = np.argsort(points, kind="stable")
        knot = first_knot + np.searchsorted(OUTWARD[:-1], points[order])
        spans = np.diff(points[order], prepend=0)
        return cls(np.full(len(points), BETWEEN), spans, knot, 0 * spans, order < len(distances))


@dataclass
class Given:
    """A track given `WIDTH` histories, each with its own parameters."""

    track: Observations
    places: PlaceTable
    law: Law
    histories: Histories
    knots: Callable[[], Timeline]  # gives the timeline with no other points
    _at_cuts: dict[int | None, Floats] | None = None

    def smooth(self, timeline: Timeline) -> Iterator[Floats]:
        """For each block of the timeline, (wanted points, 5, WIDTH): x, y, xx, xy and yy."""
        states = lane_array(2, STORED)
        for block, steps in self._conditioned(timeline):
            found = lane_array(int(block.wanted.sum()), 5)
            _smooth_forward(self.track.alike, block, steps, states, found)
            del steps  # which are large, while the other histories take their turns
            yield found

    def draw(self, timeline: Timeline, rng: np.random.Generator, found: Floats) -> None:
        """Fill `found`, of shape (paths for each history, WIDTH, wanted points, 2)."""
        states, done = lane_array(len(found), 2, STORED), 0
        for block, steps in self._conditioned(timeline):
            for state, paths in zip(states, found, strict=True):
                normals = rng.standard_normal((len(block.span), STATES, WIDTH))
                _draw_forward(self.track.alike, block, steps, normals, state, paths, done)
            done += int(block.wanted.sum())

    def _conditioned(self, timeline: Timeline) -> Iterator[tuple[Timeline, Floats]]:
        """Each block with the laws of its steps, worked out from the evidence at its end.

        The evidence at a knot does not depend on the times asked for, so that at the cuts is kept.
        """
        blocks = timeline.blocks()
        if self._at_cuts is None and len(blocks) > 1:
            plain = self.knots().cut()
            self._at_cuts = {block.last_knot: each for block, each in self._checkpoints(plain, {})}
        return ahead_in_threads(
            lambda each: (each[0], self._back_over(each[0], each[1], len(each[0].span))),
            self._checkpoints(blocks, self._at_cuts or {}),
        )

    def _checkpoints(
        self, blocks: list[Timeline], known: Mapping[int | None, Floats]
    ) -> list[tuple[Timeline, Floats]]:
        evidence = lane_array(len(blocks), STORED)
        for i in reversed(range(len(blocks) - 1)):
            if blocks[i].last_knot and blocks[i].last_knot in known:
                evidence[i] = known[blocks[i].last_knot]
            else:
                evidence[i] = evidence[i + 1]
                self._back_over(blocks[i + 1], evidence[i], 1)
        return list(zip(blocks, evidence, strict=True))

    def _back_over(self, block: Timeline, evidence: Floats, kept: int) -> Floats:
        """Carry the evidence back, and give the laws of the steps: all of them, or only one."""
        steps = lane_array(kept, Conditional.size(STATES, len(self.track.alike)), make=np.empty)
        _condition_steps(self.track, self.places, self.law, self.histories, block, evidence, steps)
        return steps


@compiled
def _condition_steps(
    track: Observations,
    places: PlaceTable,
    law: Law,
    histories: Histories,
    timeline: Timeline,
    evidence: Floats,
    steps: Floats,
) -> None:
    motion, step, chosen = np.empty((MOTION_SIZE, WIDTH)), np.empty((STEP_SIZE, WIDTH)), np.empty((4, WIDTH))
    alike = track.alike
    for point in range(len(timeline.span) - 1, -1, -1):
        kind, knot, span = timeline.kind[point], timeline.knot[point], timeline.span[point]
        if kind <= KNOT:
            include_fix(track, law, knot, histories, chosen, evidence)
            include_place(alike, places, knot, histories.places[knot], chosen, evidence)
        silent = track.silent[knot] if knot < len(track.silent) else 0
        _choose_motion(law.motions[silent], histories.levels[knot], -1.0 if span < 0.0 else 1.0, motion)
        step_over(motion, abs(span), step)
        own = law.steps[-1, 0] if kind == START else step
        _condition(alike, own, timeline.leap[point], evidence, steps[point % len(steps)])


@compiled
def _smooth_forward(alike: Alike, timeline: Timeline, steps: Floats, states: Floats, found: Floats) -> None:
    """`states` holds the current one and the first. `found` gets rows of x, y, xx, xy and yy."""
    state, row = states[0], 0
    for point in range(len(timeline.span)):
        if timeline.kind[point] == TURN:
            copy_state(alike, states[1], state)
        _carry(alike, steps[point], state)
        if timeline.kind[point] == START:
            copy_state(alike, state, states[1])
        if timeline.wanted[point]:
            _position(alike, state, found[row])
            row += 1


@compiled
def _draw_forward(
    alike: Alike, timeline: Timeline, steps: Floats, normals: Floats, states: Floats, found: Floats, row: int
) -> None:
    """Likewise, into `found` of shape (WIDTH, wanted points, 2) from this `row` on."""
    state = states[0]
    for point in range(len(timeline.span)):
        if timeline.kind[point] == TURN:
            copy_state(alike, states[1], state)
        _draw(alike, steps[point], normals[point], state)
        if timeline.kind[point] == START:
            copy_state(alike, state, states[1])
        if timeline.wanted[point]:
            for lane in range(WIDTH):
                found[lane, row, 0], found[lane, row, 1] = state[X, lane], state[Y, lane]
            row += 1


@traced
def _choose_motion(motions: Traced, levels: Traced, way: Traced, motion: Traced) -> None:
    own = of_level(motions, levels, MOTION_SIZE)
    own[SPEED] *= way
    motion[:] = own


@traced
def _condition(alike: Traced, step: Traced, leap: Traced, evidence: Traced, out: Traced) -> None:
    transition, root = Step.unpack(step).with_leap(leap).planar_with_root()
    earlier, conditional = Evidence.unpack(evidence, STATES, alike).condition(transition, root)
    evidence[:], out[:] = earlier.pack(alike), conditional.pack(alike)


@traced
def _carry(alike: Traced, step: Traced, state: Traced) -> None:
    state[:] = (
        Conditional.unpack(step, STATES, alike).carry(Gaussian.unpack(state, STATES, alike)).pack(alike)
    )


@traced
def _position(alike: Traced, state: Traced, out: Traced) -> None:
    out[:] = Gaussian.unpack(state, STATES, alike).predict(POSITION_ROWS, 0.0).pack()


@traced
def _draw(alike: Traced, step: Traced, normals: Traced, state: Traced) -> None:
    state[:] = Conditional.unpack(step, STATES, alike).draw(state[:STATES], normals[:STATES])
