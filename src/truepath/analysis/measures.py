"""Estimates and 95% intervals from a stream of draws, in memory that does not grow with their number.

Lengths and speeds are skewed, but their square roots are close to normal, even for a step that is all
noise. So the interval is Student's prediction interval for the roots, squared. If the model is right the
truth is one more draw, so this holds its level with 20 draws, where quantiles would need hundreds.
A few far larger draws would widen it on both sides, so it reaches only a little below the least of them.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from truepath.arrays import Floats

# Enough that the bound seldom touches the interval of normal draws, however few.
_BEYOND_LEAST = 15


class Interval(NamedTuple):
    estimate: Floats  # the mean of the draws, so that daily distances add up to the whole
    low: Floats
    high: Floats


class Moments:
    """Running sums of values that are never negative. Draws lie along the first axis."""

    def __init__(self) -> None:
        self.count = 0

    def add(self, values: Floats) -> None:
        roots = np.sqrt(values)
        if not self.count:
            # Sums about the first draw keep their precision when the draws barely differ.
            self._origin = np.array(roots[0])
            self._sum, self._squares = np.zeros_like(self._origin), np.zeros_like(self._origin)
            self._least = np.zeros_like(self._origin)
        roots -= self._origin
        self._least = np.minimum(self._least, roots.min(axis=0))
        self._sum += roots.sum(axis=0)
        self._squares += np.einsum("i...,i...->...", roots, roots)
        self.count += len(values)

    def interval(self) -> Interval:
        count, offset = self.count, self._sum / self.count
        centre, variance = self._origin + offset, np.maximum(self._squares / count - offset**2, 0.0)
        reach = stdtrit(count - 1, 0.975) * math.sqrt((count + 1) / (count - 1)) * np.sqrt(variance)
        below = np.minimum(reach, (1 + _BEYOND_LEAST / count) * (offset - self._least))
        return Interval(centre**2 + variance, np.maximum(centre - below, 0.0) ** 2, (centre + reach) ** 2)


def interval(values: Floats) -> Interval:
    """The estimate and 95% interval from two or more draws of a metric, along the first axis."""
    moments = Moments()
    moments.add(values)
    return moments.interval()
