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
    """A fraction lies in (0, 1). A rate (per unit time), a timescale and a scale (a size) are positive."""

    name: str
    kind: Literal["rate", "timescale", "fraction", "scale"]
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
    # Set where the first two shape parameters may change places, and the first is the name of the larger.
    ordered: ClassVar[bool] = False
    entries: ClassVar[int] = 5  # of a step

    @abstractmethod
    def step(self, interval: Floats, *shape: Floats) -> tuple[ArrayLike, ...]:
        """(drift, decay, q_pp, q_pv, q_vv): the transition [[1, drift], [0, decay]] and its noise."""

    @abstractmethod
    def velocity_variance(self, *shape: Floats) -> Floats | float:
        """The velocity's stationary variance, which is infinite where it has no stationary law."""

    def steps(self, intervals: ArrayLike, *shape: ArrayLike) -> Floats:
        """`step` as one array of shape (..., entries, len(intervals))."""
        interval, *values = (np.asarray(value, dtype=float) for value in (intervals, *shape))
        *batch, size = np.broadcast(interval, *values).shape
        table = np.empty((*batch, self.entries, size))
        width = max(_BLOCK // math.prod(batch), 64)
        for first in range(0, size, width):
            block = slice(first, first + width)
            for row, entries in enumerate(self.step(interval[block], *values)):
                table[..., row, block] = entries
        return table


class RangeModel(Model):
    """A stationary law about a centre that is not known. Sigma is the SD of position on each axis.

    `step` gives a sixth entry, the retention: the transition is [[retention, drift], [0, decay]], for a
    position that is measured from the centre.
    """

    sigma = Parameter("sigma", "scale", length_power=1)
    entries = 6

    @abstractmethod
    def velocity_covariance(self, *shape: Floats) -> Floats | float:
        """The stationary covariance of position with velocity."""
