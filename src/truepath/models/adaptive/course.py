"""What the adaptive model's kernels are given, and the few steps that they share."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from truepath.arrays import Floats, Integers
from truepath.kalman.compiling import inlined
from truepath.kalman.lanes import WIDTH, lanes_at
from truepath.kalman.matrices import IDENTITY, ZERO, diagonal
from truepath.kalman.state import Fix, State, Step

# Of activity. Each takes one lane of a vector register.
LEVELS = WIDTH

# The groups of fixes whose parts share their widths and chances.
STATED, SCALED, COPYING = range(3)

Choices = NDArray[np.int8]


class Course(NamedTuple):
    """One track. Its knots are the fixes, and points that divide the longer intervals between them."""

    parts: Floats  # (fixes, parts, 7), from `Errors.parts`
    group: Integers  # of each fix
    fix_at: Integers  # each knot's fix, or -1
    step_at: Integers  # for each span between knots, its row of `Law.steps`
    switch_at: Integers  # for each knot, its row of `Law.switches`
    wild: float  # the density of a fix that says nothing
    far: float  # a variance beyond anything on this track
    planar: bool  # on two axes, not one


class Law(NamedTuple):
    """One row of parameters, as tables."""

    steps: Floats  # (intervals, 5, LEVELS)
    switches: Floats  # (intervals, LEVELS, LEVELS)
    share: Floats  # (LEVELS,)
    mixing: Floats  # (groups, parts, 2), from `Errors.mixing`


@inlined
def step_at(steps: Floats, row: int, level: int, leap: float) -> Step:
    t, i, k = steps, row, level
    return t[i, 0, k], t[i, 1, k], t[i, 2, k] + leap, t[i, 3, k], t[i, 4, k]


@inlined
def steps_at(steps: Floats, row: int, leap: float) -> Step:
    """`step_at`, for all the levels at once."""
    t, i = steps, row
    q_pp = lanes_at(t, (i, 2)) + leap
    return lanes_at(t, (i, 0)), lanes_at(t, (i, 1)), q_pp, lanes_at(t, (i, 3)), lanes_at(t, (i, 4))


@inlined
def part_of(parts: Floats, fix: int, part: int, factor: float) -> Fix:
    t, i, j, k = parts, fix, part, factor
    R = (k * t[i, j, 2], k * t[i, j, 3], k * t[i, j, 3], k * t[i, j, 4])
    return complex(t[i, j, 0], t[i, j, 1]), R, k * k * t[i, j, 5]


@inlined
def anywhere(parts: Floats, fix: int, far: float) -> State:
    return complex(parts[fix, -1, 0], parts[fix, -1, 1]), 0j, diagonal(far), ZERO, IDENTITY


@inlined
def density(square: float, determinant: float, planar: bool) -> float:
    """A Gaussian's density without its 2π, from a squared Mahalanobis length."""
    area = math.sqrt(determinant)
    return bell(square) / (area if planar else math.sqrt(area))


@inlined
def bell(square: float) -> float:
    """exp(−square / 2), to 0.1% while that exceeds 10⁻⁴. Unlike `exp`, it runs on vector registers."""
    y = square * (1 / 64)
    root = 1.0 / (1.0 + y * (1.0 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24)))))
    for _ in range(5):
        root = root * root
    return root


@inlined
def pick(weights: Floats, count: int, uniform: float) -> int:
    """One of the first `count` indices, with chances in proportion to the weights."""
    total = 0.0
    for j in range(count):
        total += weights[j]
    chosen, so_far = 0, 0.0
    for j in range(count - 1):
        so_far += weights[j]
        chosen += so_far < uniform * total
    return chosen
