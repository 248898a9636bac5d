"""Fixes as inference sees them: points on a plane, each with an error ellipse."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from truepath.arrays import Flags, Floats, Integers, Points


@dataclass(frozen=True)
class Measurements:
    time: Floats  # never falling
    position: Points
    major: Floats  # the error's SD along `direction`
    minor: Floats  # and across it
    direction: Points  # of unit length
    scaled: Flags  # where set, the SDs are multiples of tau
    axes: int = 2
    rounding: float = 0.0  # the SD that the coordinates' last digit alone would give

    @classmethod
    def of_unknown_error(cls, time: Floats, position: Points, axes: int = 2, rounding: float = 0.0) -> Self:
        """Fixes whose error has the SD tau on each axis."""
        one, east = np.broadcast_to(1.0, len(time)), np.broadcast_to(1 + 0j, len(time))
        return cls(time, position, one, one, east, np.ones(len(time), bool), axes, rounding)

    def __len__(self) -> int:
        return len(self.time)

    def take(self, rows: Integers | Flags | slice) -> Self:
        return replace(
            self,
            time=self.time[rows],
            position=self.position[rows],
            major=self.major[rows],
            minor=self.minor[rows],
            direction=self.direction[rows],
            scaled=self.scaled[rows],
        )

    @cached_property
    def round(self) -> bool:
        return np.array_equal(self.major, self.minor)

    @cached_property
    def table(self) -> Floats:
        return error_table(self.position, self.major, self.minor, None if self.round else self.direction)

    @cached_property
    def intervals(self) -> Floats:
        return np.diff(self.time)

    @cached_property
    def typical_interval(self) -> float:
        return typical(self.intervals)

    @cached_property
    def typical_step(self) -> float:
        return typical(np.abs(np.diff(self.position)))

    @cached_property
    def least_error(self) -> float:
        """No error is smaller than the rounding of its coordinates, in the file or in the machine."""
        reach = float(np.abs(self.table[:2]).max())
        return max(self.rounding, 1e-7 * self.typical_step, 1e-13 * reach)


def error_table(position: Points, major: Floats, minor: Floats, direction: Points | None) -> Floats:
    """Rows of x, y, and the error covariance's xx, xy, yy and determinant. Round errors need no direction."""
    table = np.empty((6, *position.shape))
    table[0], table[1] = position.real, position.imag
    along, across = major**2, minor**2
    table[2], table[3], table[4], table[5] = across, 0.0, across, along * across
    if direction is not None:
        cos, sin, excess = direction.real, direction.imag, along - across
        table[2:5] += excess * np.array([cos * cos, cos * sin, sin * sin])
    return table


def rows_among(known: Floats, time: Floats) -> Integers | None:
    """The row of each time among some that are in order, or None unless all are there."""
    rows = np.searchsorted(known, time).clip(max=len(known) - 1)
    return rows if np.array_equal(known[rows], time) else None


def nearest(times: Floats, wanted: Floats) -> Integers:
    """The index of the time, among two or more in order, that is nearest to each one wanted."""
    after = np.clip(np.searchsorted(times, wanted), 1, len(times) - 1)
    return np.asarray(after - (wanted - times[after - 1] < times[after] - wanted))


def typical(sizes: Floats) -> float:
    """The median of the sizes above zero, or 1 where there are none."""
    positive = sizes[sizes > 0]
    if not len(positive):
        return 1.0
    middle = len(positive) // 2
    positive.partition(middle)
    return float(positive[middle])


def spread_stretches(size: int, count: int, length: int) -> Integers:
    """The rows of `count` stretches, each of `length` fixes, spread evenly over a track of `size`."""
    firsts = np.linspace(0, size - length, count).astype(int)
    return np.unique(firsts[:, None] + np.arange(length))
