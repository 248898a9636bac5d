"""The state that the adaptive model follows, and the tables that its kernels are given.

On each axis the state is the slow part of the error, the position, the home and the heading. Kernels
work on `WIDTH` rows of parameters at once, which lie along the last axis of every table of a `Law`.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from truepath.arrays import Floats, Integers
from truepath.kalman.general import on_axes, stored_size, upper_root
from truepath.kalman.tracing import Traced, select, table_of, traced

# In this order the transition is nearly upper triangular, which spares the square-root filter work.
DRIFT, POSITION, HOME, HEADING = range(4)
STATES = 8
STORED = stored_size(STATES)
X, Y = 2 * POSITION, 2 * POSITION + 1
POSITION_ROWS = np.eye(STATES, dtype=object)[[X, Y]]

LEVELS = 7

type Choices = NDArray[np.int8]
# The axes that share their matrices. Where every error is round both do, which spares most of the work.
type Alike = tuple[int, ...]
APART, BOTH_ALIKE = (X,), (X, Y)

# The entries of a step that are not always zero.
_MOVES = ([0, 1, 1, 1, 2, 2, 2, 3], [0, 1, 2, 3, 1, 2, 3, 3])
_SHOCKS = ([0, 1, 1, 1, 2, 2, 3], [0, 1, 2, 3, 2, 3, 3])
STEP_SIZE = len(_MOVES[0]) + len(_SHOCKS[0])

# The columns of `Law.errors`.
DRIFT_SIZE, FIRST_WILD, NEXT_WILD = range(3)


class Observations(NamedTuple):
    """One track. Its knots are the fixes, and points that divide the longer intervals between them."""

    fixes: Floats  # a `Fix` in each row
    parts: Floats  # (fixes, parts, 5): a `Part` in each row
    group: Integers  # of each fix
    fix_at: Integers  # each knot's fix, or -1
    step_at: Integers  # for the span that ends at each knot, its row of `Law.steps`
    switch_at: Integers  # and the row of `Law.switches` that leads to its level
    silent: Integers  # for that span, as in `Knots`
    leaps: Floats  # the variance of a leap in that span
    cues: Floats  # (knots, CUES)
    alike: Alike


class Law(NamedTuple):
    """`WIDTH` rows of parameters, as tables. The last step and the last switch lead to the first knot."""

    steps: Floats  # (spans, LEVELS, STEP_SIZE)
    motions: Floats  # (3, LEVELS, MOTION_SIZE), for each value of `silent`; the steps are made from them
    switches: Floats  # (spans, LEVELS × LEVELS)
    responses: Floats  # (LEVELS × CUES,): how each cue shifts the log odds of entering each level
    mixing: Floats  # (groups, parts, 2): the factor on each part's variance, and its chance
    errors: Floats  # the size of the slow error, and the chances of a first and a next wild fix


class Step(NamedTuple):
    """One axis's transition and noise, in traced code."""

    transition: Traced
    noise: Traced

    @classmethod
    def unpack(cls, numbers: Traced) -> Self:
        transition, noise = np.zeros((2, 4, 4), object)
        transition[_MOVES], noise[_SHOCKS] = np.split(numbers[:STEP_SIZE], [len(_MOVES[0])])
        return cls(transition, noise + np.triu(noise, 1).T)

    def pack(self) -> Traced:
        return np.append(self.transition[_MOVES], self.noise[_SHOCKS])

    def with_leap(self, variance: Traced) -> Self:
        """A leap takes the home along."""
        noise = self.noise.copy()
        noise[POSITION:HEADING, POSITION:HEADING] += variance
        return self._replace(noise=noise)

    def planar(self) -> tuple[Traced, Traced]:
        return on_axes(self.transition, 2), on_axes(self.noise, 2)

    def planar_with_root(self) -> tuple[Traced, Traced]:
        return on_axes(self.transition, 2), on_axes(upper_root(self.noise), 2)


class Fix(NamedTuple):
    """What all the parts of one fix share, along and across its error ellipse, in traced code."""

    rows: Traced  # that take the state to the fix
    rounding: Traced  # variances that no parameter scales
    wild: Traced  # the density of the fix, were it wild

    @classmethod
    def unpack(cls, numbers: Traced, errors: Traced, alike: int = 1) -> Self:
        rows = np.zeros((2, STATES), object)
        rows[:, :4] = numbers[:8].reshape(2, 4)
        rows[:, :2] *= errors[DRIFT_SIZE]
        return cls(on_axes(rows[::alike, ::alike], alike), numbers[8:10], numbers[10])


class Part(NamedTuple):
    """One Gaussian of a fix's mixture of errors, in traced code."""

    value: Traced
    variances: Traced
    chance: Traced

    @classmethod
    def unpack(cls, numbers: Traced, mixing: Traced, rounding: Traced) -> Self:
        return cls(numbers[:2], numbers[2:4] * mixing[0] + rounding, numbers[4] * mixing[1])


def of_level(tables: Traced, levels: Traced, size: int) -> Traced:
    """From a table for each level, each lane's own."""
    return select(levels[0], table_of(tables, LEVELS, size))


@traced
def copy_state(alike: Traced, state: Traced, out: Traced) -> None:
    out[:] = state[: stored_size(STATES, alike)]
