"""What a movement model must say about itself. It holds no algorithm."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike

from truepath.arrays import Floats

# Steps worked on at once: few enough that numpy's temporaries stay in the processor's cache.
_BLOCK = 8192


@dataclass(frozen=True)
class Parameter:
    """A rate is positive and per unit time, a fraction lies in (0, 1), and a scale is a positive size."""

    name: str
    kind: Literal["rate", "fraction", "scale"]
    length_power: int = 0
    time_power: float = 0.0


class Model(ABC):
    """A linear Gaussian law for (position, velocity) on each axis, with noise in proportion to sigma.

    Methods are written for sigma = 1, and broadcast: shape parameters may be columns of many values.
    """

    name: ClassVar[str]
    sigma: ClassVar[Parameter]
    shape_parameters: ClassVar[tuple[Parameter, ...]] = ()
    # Intervals are then whole numbers of steps, and the path runs straight between steps.
    even_steps: ClassVar[bool] = False

    @abstractmethod
    def step(self, interval: Floats, *shape: Floats) -> tuple[ArrayLike, ...]:
        """(drift, decay, q_pp, q_pv, q_vv): the transition [[1, drift], [0, decay]] and its noise."""

    @abstractmethod
    def velocity_variance(self, *shape: Floats) -> Floats | float:
        """The velocity's stationary variance, which is infinite where it has no stationary law."""

    def steps(self, intervals: ArrayLike, *shape: ArrayLike) -> Floats:
        """`step` as one array of shape (..., 5, len(intervals))."""
        interval, *values = (np.asarray(value, dtype=float) for value in (intervals, *shape))
        *batch, size = np.broadcast(interval, *values).shape
        table = np.empty((*batch, 5, size))
        width = max(_BLOCK // math.prod(batch), 64)
        for first in range(0, size, width):
            block = slice(first, first + width)
            for row, entries in enumerate(self.step(interval[block], *values)):
                table[..., row, block] = entries
        return table
