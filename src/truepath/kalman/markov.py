"""The recursions of a hidden Markov model with three states, whose observations are whole-number codes.

`emissions` is (codes, states), `switches` is (from, to), and `shares` is the law of the first state. The last
code stands for a break, after which the chain starts afresh.
"""

import math

import numpy as np
from numpy.typing import NDArray

from truepath.arrays import Floats
from truepath.kalman.compiling import compiled, inlined

type Codes = NDArray[np.int16]
# A number for each state. Tuples stay in the processor's registers, where arrays would not.
type Triple = tuple[float, float, float]


@inlined
def _filter(codes: Codes, emissions: Floats, switches: Floats, shares: Floats, filtered: Floats) -> float:
    """The forward algorithm. Gives the log-likelihood.

    Each step would wait for a division, so rows sum to 1 only at a break, at the end, and near underflow.
    """
    height, into = 0.0, (_row(switches.T, 0), _row(switches.T, 1), _row(switches.T, 2))
    ahead = start = shares[0], shares[1], shares[2]
    for i in range(len(codes)):
        now, ends = _product(ahead, _row(emissions, codes[i])), codes[i] == len(emissions) - 1
        total = now[0] + now[1] + now[2]
        if ends or total < 1e-100 or i == len(codes) - 1:
            height, now = height + math.log(total), _product(now, (1 / total, 1 / total, 1 / total))
        filtered[i, 0], filtered[i, 1], filtered[i, 2] = now
        ahead = start if ends else _times(into, now)
    return height


@inlined
def _smooth(codes: Codes, blank: int, switches: Floats, chances: Floats) -> tuple[Triple, Triple, Triple]:
    """Turns filtered rows into smoothed chances in place. Gives the expected switches over their chances."""
    into = _row(switches.T, 0), _row(switches.T, 1), _row(switches.T, 2)
    out_of = _row(switches, 0), _row(switches, 1), _row(switches, 2)
    later = first = second = third = (0.0, 0.0, 0.0)
    for i in range(len(codes) - 1, -1, -1):
        now = _row(chances, i)
        if codes[i] != blank and i < len(codes) - 1:
            a, b, c = _times(into, now)
            ratio = _product(later, (1 / (a + 1e-300), 1 / (b + 1e-300), 1 / (c + 1e-300)))
            first, second = _add(first, now[0], ratio), _add(second, now[1], ratio)
            third = _add(third, now[2], ratio)
            now = _product(now, _times(out_of, ratio))
        chances[i, 0], chances[i, 1], chances[i, 2] = later = now
    return first, second, third


@inlined
def _row(table: Floats, i: int) -> Triple:
    return table[i, 0], table[i, 1], table[i, 2]


@inlined
def _product(a: Triple, b: Triple) -> Triple:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@inlined
def _add(a: Triple, k: float, b: Triple) -> Triple:
    return a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2]


@inlined
def _times(rows: tuple[Triple, Triple, Triple], v: Triple) -> Triple:
    a, b, c = _product(rows[0], v), _product(rows[1], v), _product(rows[2], v)
    return a[0] + a[1] + a[2], b[0] + b[1] + b[2], c[0] + c[1] + c[2]


@compiled
def expected_counts(
    codes: Codes, emissions: Floats, switches: Floats, shares: Floats
) -> tuple[float, Floats, Floats]:
    """The E step: the log-likelihood, and the expected counts of each code in each state and of switches."""
    height, counts, moves = 0.0, np.zeros(emissions.shape), np.zeros((3, 3))
    chances = np.empty((codes.shape[1], 3))
    for own in codes:
        height += _filter(own, emissions, switches, shares, chances)
        found = _smooth(own, len(emissions) - 1, switches, chances)
        for state in range(3):
            for to in range(3):
                moves[state, to] += found[state][to] * switches[state, to]
        for i in range(len(own)):
            for state in range(3):
                counts[own[i], state] += chances[i, state]
    return height, counts, moves


@compiled
def decode(
    codes: Codes,
    emissions: Floats,
    switches: Floats,
    shares: Floats,
    uniforms: NDArray[np.float32],
    sums: Floats,
) -> NDArray[np.int8]:
    """States by backward sampling. Each path's chances are added to `sums`."""
    states, chances = np.empty(codes.shape, np.int8), np.empty((codes.shape[1], 3))
    for d in range(len(codes)):
        _filter(codes[d], emissions, switches, shares, chances)
        for i in range(codes.shape[1] - 1, -1, -1):
            a, b, c = chances[i, 0], chances[i, 1], chances[i, 2]
            if i + 1 < codes.shape[1] and codes[d, i] != len(emissions) - 1:
                to = states[d, i + 1]
                a, b, c = a * switches[0, to], b * switches[1, to], c * switches[2, to]
            point = uniforms[d, i] * (a + b + c)
            states[d, i] = (point >= a) + (point >= a + b)
        _smooth(codes[d], len(emissions) - 1, switches, chances)
        for i in range(len(chances)):
            for state in range(3):
                sums[i, state] += chances[i, state]
    return states
