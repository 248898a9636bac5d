"""The recursions of a hidden Markov model with three states, whose observations are whole-number codes.

`emissions` is (codes, states), `switches` is (from, to), and `shares` is the law of the first state. The last
code stands for a break, after which the chain starts afresh.
"""

import math

import numpy as np
from numpy.typing import NDArray

from truepath.arrays import Floats
from truepath.kalman.compiling import compiled, inlined

Codes = NDArray[np.int16]


@inlined
def _filter(codes: Codes, emissions: Floats, switches: Floats, shares: Floats, filtered: Floats) -> float:
    """The forward algorithm. Gives the log-likelihood."""
    height, product = 0.0, 1.0
    a, b, c = shares[0], shares[1], shares[2]
    for i in range(len(codes)):
        code = codes[i]
        a, b, c = a * emissions[code, 0], b * emissions[code, 1], c * emissions[code, 2]
        product, per = product * (a + b + c), 1 / (a + b + c)
        if product < 1e-200:
            height, product = height + math.log(product), 1.0
        filtered[i, 0], filtered[i, 1], filtered[i, 2] = a * per, b * per, c * per
        a, b, c = (
            _ahead(filtered, i, switches, 0),
            _ahead(filtered, i, switches, 1),
            _ahead(filtered, i, switches, 2),
        )
        if code == len(emissions) - 1:
            a, b, c = shares[0], shares[1], shares[2]
    return height + math.log(product)


@inlined
def _ahead(filtered: Floats, i: int, switches: Floats, to: int) -> float:
    return float(
        filtered[i, 0] * switches[0, to] + filtered[i, 1] * switches[1, to] + filtered[i, 2] * switches[2, to]
    )


@inlined
def _smooth(codes: Codes, blank: int, switches: Floats, chances: Floats, moves: Floats) -> None:
    """Turns filtered chances into smoothed ones in place, and adds the expected switches to `moves`."""
    for i in range(len(codes) - 2, -1, -1):
        if codes[i] != blank:
            a = b = c = 0.0
            for to in range(3):
                ratio = chances[i + 1, to] / (_ahead(chances, i, switches, to) + 1e-300)
                from_a, from_b = (
                    chances[i, 0] * switches[0, to] * ratio,
                    chances[i, 1] * switches[1, to] * ratio,
                )
                from_c = chances[i, 2] * switches[2, to] * ratio
                moves[0, to] += from_a
                moves[1, to] += from_b
                moves[2, to] += from_c
                a, b, c = a + from_a, b + from_b, c + from_c
            chances[i, 0], chances[i, 1], chances[i, 2] = a, b, c


@compiled
def expected_counts(
    codes: Codes, emissions: Floats, switches: Floats, shares: Floats
) -> tuple[float, Floats, Floats]:
    """The E step: the log-likelihood, and the expected counts of each code in each state and of switches."""
    height, counts, moves = 0.0, np.zeros(emissions.shape), np.zeros((3, 3))
    chances = np.empty((codes.shape[1], 3))
    for own in codes:
        height += _filter(own, emissions, switches, shares, chances)
        _smooth(own, len(emissions) - 1, switches, chances, moves)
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
    moves = np.zeros((3, 3))
    for d in range(len(codes)):
        _filter(codes[d], emissions, switches, shares, chances)
        for i in range(codes.shape[1] - 1, -1, -1):
            a, b, c = chances[i, 0], chances[i, 1], chances[i, 2]
            if i + 1 < codes.shape[1] and codes[d, i] != len(emissions) - 1:
                to = states[d, i + 1]
                a, b, c = a * switches[0, to], b * switches[1, to], c * switches[2, to]
            point = uniforms[d, i] * (a + b + c)
            states[d, i] = 0 if point < a else 1 if point < a + b else 2
        _smooth(codes[d], len(emissions) - 1, switches, chances, moves)
        sums += chances
    return states
