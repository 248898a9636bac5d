"""The log-likelihood over coordinates in which it is close to quadratic.

Rates, timescales and scales are taken as logarithms, and fractions as logits. In place of sigma stands the
SD of the noise that a typical interval adds to position, which the data fix almost regardless of the
model's shape. The box reaches far past anything that the track's own times and distances could
tell apart, so a maximum on its edge is a maximum on the boundary of the model.
"""

import math
from collections.abc import Mapping

import numpy as np

from truepath.arrays import Floats
from truepath.errors import InputError
from truepath.inference.state_space import StateSpace
from truepath.models import Parameter
from truepath.tracks.measurements import typical


def to_link(parameter: Parameter, value: Floats) -> Floats:
    return np.log(value / (1 - value) if parameter.kind == "fraction" else value)


def from_link(parameter: Parameter, link: Floats) -> Floats:
    return 1 / (1 + np.exp(-link)) if parameter.kind == "fraction" else np.exp(link)


class Surface:
    """Maps rows of free coordinates to log-likelihoods, with the `fixed` parameters held."""

    def __init__(self, space: StateSpace, fixed: Mapping[str, float] | None = None) -> None:
        self.space, self.fixed = space, dict(fixed or {})
        _check(space, self.fixed)
        self.free = [column for column, name in enumerate(space.names) if name not in self.fixed]
        self.names = [space.names[column] for column in self.free]
        self.held = np.array([self.fixed.get(name, 1.0) for name in space.names], dtype=float)

        measurements, intervals = space.measurements, np.diff(space.clock)
        self.interval = typical(intervals) if space.even_steps else measurements.typical_interval
        self.shortest = float(intervals.min(where=intervals > 0, initial=self.interval))
        self.span = max(float(space.clock[-1] - space.clock[0]), self.interval)
        least = measurements.least_error
        most = 1e3 * max(float(np.ptp(measurements.table[:2], axis=1).max()), least)
        stated = float(measurements.minor.min(where=measurements.scaled, initial=math.inf))
        briefest, longest = math.log(1e-4 * self.shortest), math.log(1e4 * self.span)
        box = {
            "rate": (-longest, -briefest),
            "timescale": (briefest, longest),
            "fraction": (-12.0, 14.0),
            "sigma": (
                math.log(1e-3 * least * (self.interval / self.span) ** 1.5),
                math.log(most * (self.interval / self.shortest) ** 1.5),
            ),
            "tau": (math.log(least) - math.log(stated), math.log(most) - math.log(stated)),
        }
        # Of an ordered pair, one that is held bounds the other. If both are free, `values` sorts them.
        self.mirrored = space.model.ordered and self.free[:2] == [0, 1]
        if space.model.ordered and not self.mirrored:
            (larger, smaller), held = space.names[:2], np.log(self.held[:2])
            box |= {larger: (held[1], max(longest, held[1])), smaller: (min(briefest, held[0]), held[0])}
        free = [space.parameters[column] for column in self.free]
        self.low, self.high = np.array([box.get(p.name) or box[p.kind] for p in free]).reshape(-1, 2).T

    def __call__(self, points: Floats) -> Floats:
        return np.fmax(self.space.log_likelihood(self.values(points)), -np.inf)

    def values(self, points: Floats) -> Floats:
        """Rows of every parameter's value, from rows of coordinates."""
        space = self.space
        values = np.empty((len(points), len(self.held)))
        values[:] = self.held
        for coordinates, column in zip(points.T, self.free, strict=True):
            values[:, column] = from_link(space.parameters[column], coordinates)
        if self.mirrored:
            values[:, 1::-1] = np.sort(values[:, :2], axis=1)
        if space.sigma_column in self.free:
            values[:, space.sigma_column] /= self.reach(values)
        return values

    def point(self, values: Floats) -> Floats:
        """The coordinates of one row of values, brought inside the box."""
        values = values.copy()
        values[self.space.sigma_column] *= self.reach(values[None])[0]
        links = [to_link(self.space.parameters[column], values[column]) for column in self.free]
        return np.array(links, dtype=float).clip(self.low, self.high)

    def reach(self, values: Floats) -> Floats:
        """How far unit sigma moves the position. Two steps, as in `crw` one step moves only velocity."""
        interval = np.full(len(values), 2 * self.interval)
        variance = self.space.model.step(interval, *values.T[: self.space.sigma_column])[2]
        return np.asarray(np.sqrt(variance), float)


def _check(space: StateSpace, fixed: Mapping[str, float]) -> None:
    for name, value in fixed.items():
        if name not in space.names:
            raise InputError(f"There is no parameter {name!r} here. Choose from {', '.join(space.names)}.")
        limit = 1 if space.parameters[space.names.index(name)].kind == "fraction" else math.inf
        if not 0 < value < limit:
            raise InputError(f"{name} must lie between 0 and {limit}, and {value} does not.")
