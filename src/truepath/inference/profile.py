"""Profile likelihood: the best log-likelihood with one parameter held at each of many values."""

from functools import cache

import numpy as np
lazy from scipy.optimize import brentq

from truepath.arrays import Floats
from truepath.errors import InputError
from truepath.inference.maximum import Maximum
from truepath.inference.search import refine, starting_points
from truepath.inference.surface import Surface, from_link, to_link
from truepath.quantiles import Z_95

DROP_95 = Z_95**2 / 2

# Below this many fixes rival optima are common, so each point is also searched from scratch.
_FEW_FIXES = 100
# An end is found to this share of its distance from the estimate.
_CLOSE = 1e-4
_MOST_GROWTH = 8


class Profile:
    def __init__(self, maximum: Maximum, name: str) -> None:
        surface, names = maximum.surface, maximum.surface.names
        if name not in names:
            raise InputError(f"{name!r} was not estimated in this fit. Choose from {', '.join(names)}.")
        self.maximum, self.name, self.axis = maximum, name, names.index(name)
        self.column = surface.free[self.axis]
        self.parameter = surface.space.parameters[self.column]
        self.centre = float(to_link(self.parameter, maximum.values[self.column]))
        # The other parameters' best coordinates at each link tried so far.
        self._ridge: dict[float, Floats] = {}

    def __call__(self, value: float) -> float:
        whole = self.maximum.surface
        surface = Surface(whole.space, whole.fixed | {self.name: value})
        link = float(to_link(self.parameter, np.asarray(value)))
        if not self._ridge:
            self._ridge[self.centre] = surface.point(self.maximum.values)
        starts = [each.clip(surface.low, surface.high) for each in self._along_ridge(link)]
        few = len(whole.space.measurements) < _FEW_FIXES
        if surface.free and few:
            starts.extend(starting_points(surface))
        self._ridge[link], height, _ = refine(surface, np.array(starts), 1.0 if few else None)
        return float(height)

    def interval(self, drop: float = DROP_95) -> tuple[float, float]:
        """Where the profile has fallen by `drop`, or the parameter's boundary if it never does."""
        low, high = from_link(self.parameter, np.array([self._end(-1, drop), self._end(1, drop)]))
        return float(low), float(high)

    def default_grid(self) -> Floats:
        """Values that span the 99.7% interval, in steps even on the log or logit scale."""
        return from_link(self.parameter, np.linspace(self._end(-1, 4.5), self._end(1, 4.5), 41))

    def _along_ridge(self, link: float) -> list[Floats]:
        """Guesses at the best coordinates: the nearest known, and a point on the line to the next nearest."""
        near, *others = sorted(self._ridge, key=lambda known: abs(known - link))
        point = self._ridge[near]
        slopes = ((self._ridge[other] - point) / (other - near) for other in others[:1])
        return [point, *(point + (link - near) * slope for slope in slopes)]

    def _end(self, side: int, drop: float) -> float:
        @cache
        def excess(distance: float) -> float:
            value = float(from_link(self.parameter, np.asarray(self.centre + side * distance)))
            fall = max(self.maximum.log_likelihood - self(value), 0.0) if distance else 0.0
            # The root of the fall is nearly a straight line, which suits the root finder.
            miss = float(np.sqrt(fall / drop) - 1)
            return miss if abs(miss) > _CLOSE else 0.0

        surface, point = self.maximum.surface, self.maximum.optimum.point[self.axis]
        room = float(surface.high[self.axis] - point if side > 0 else point - surface.low[self.axis])
        error = float(np.linalg.norm(self.maximum.spread[self.axis]))
        near, far = 0.0, min(2.5 * error if 0 < error < 1 else 2.5, room)
        while excess(far) < 0:
            if far >= room:
                return self.centre + side * room
            # Towards where the straight line ends, which on a plateau is far beyond any standard error.
            near, far = far, min(far * np.clip(1 / (1 + excess(far) + 1e-9), 2, _MOST_GROWTH), room)
        return self.centre + side * float(brentq(excess, near, far, xtol=1e-5))
