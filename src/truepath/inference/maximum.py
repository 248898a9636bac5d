"""Maximum likelihood, with no starting values to give."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from truepath.arrays import Flags, Floats
from truepath.errors import TrackError
from truepath.inference.newton import Summit
from truepath.inference.search import highest_summit
from truepath.inference.state_space import StateSpace
from truepath.inference.surface import Surface, from_link, to_link
from truepath.quantiles import Z_95


@dataclass(frozen=True)
class Maximum:
    surface: Surface
    summit: Summit

    @property
    def log_likelihood(self) -> float:
        return float(self.summit.height)

    @cached_property
    def values(self) -> Floats:
        values: Floats = self.surface.values(self.summit.point[None])[0]
        return values

    @property
    def on_edge(self) -> Flags:
        """For each free parameter, whether the maximum lies on its boundary."""
        return np.asarray((self.summit.point <= self.surface.low) | (self.summit.point >= self.surface.high))

    @cached_property
    def spread(self) -> Floats:
        """A square root of the coordinates' covariance, with those on an edge held there."""
        inside = np.flatnonzero(~self.on_edge)
        bends, directions = np.linalg.eigh(self.summit.curvature[np.ix_(inside, inside)])
        spread = np.zeros((len(self.on_edge), len(inside)))
        spread[inside] = directions / np.sqrt(np.maximum(bends, 0.01))
        return spread

    @property
    def regular(self) -> bool:
        """Whether the likelihood is peaked enough, away from any edge, for Wald intervals to hold."""
        return not self.on_edge.any() and bool((np.linalg.norm(self.spread, axis=1) < 1).all())

    def wald(self) -> tuple[Floats, Floats, Floats]:
        """Each parameter's standard error, and its 95% interval from the log or logit scale."""
        nudge = 1e-5
        nudged = self.surface.values(self.summit.point + nudge * self.spread.T)
        errors = np.linalg.norm(nudged - self.values, axis=0) / nudge
        low, high = self.values.copy(), self.values.copy()
        for column in self.surface.free:
            parameter = self.surface.space.parameters[column]
            link = to_link(parameter, self.values[column])
            reach = Z_95 * np.linalg.norm(to_link(parameter, nudged[:, column]) - link) / nudge
            low[column], high[column] = from_link(parameter, link + np.array([-reach, reach]))
        return errors, low, high

    def plausible_values(self, count: int, rng: np.random.Generator) -> Floats:
        """Rows of values from the normal approximation, thinned where the likelihood disowns it."""
        normals = rng.standard_normal((count if self.regular else 4 * count, self.spread.shape[1]))
        points = np.clip(self.summit.point + normals @ self.spread.T, self.surface.low, self.surface.high)
        if not self.regular:
            log_weights = self.surface(points) + 0.5 * (normals**2).sum(axis=1)
            weights = np.exp(np.minimum(log_weights - self.log_likelihood, 1.0)) + 1e-300
            points = rng.choice(points, count, p=weights / weights.sum())
        return self.surface.values(points)


def maximise(space: StateSpace, fixed: Mapping[str, float] | None = None) -> Maximum:
    surface = Surface(space, fixed)
    best = highest_summit(surface)
    if not np.isfinite(best.height):
        raise TrackError("The likelihood cannot be computed. Check the coordinates and their errors.")
    return Maximum(surface, best)
