"""Maximum likelihood, with no starting values to give."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from truepath.arrays import Flags, Floats
from truepath.errors import TrackError
from truepath.inference.newton import Optimum
from truepath.inference.search import global_optimum
from truepath.inference.state_space import StateSpace
from truepath.inference.surface import Surface, from_link, to_link
from truepath.quantiles import Z_95


@dataclass(frozen=True)
class Maximum:
    surface: Surface
    optimum: Optimum

    @property
    def log_likelihood(self) -> float:
        return float(self.optimum.height)

    @cached_property
    def values(self) -> Floats:
        values: Floats = self.surface.values(self.optimum.point[None])[0]
        return values

    @property
    def on_edge(self) -> Flags:
        """For each free parameter, whether the maximum lies on its boundary."""
        return np.asarray(
            (self.optimum.point <= self.surface.low) | (self.optimum.point >= self.surface.high)
        )

    @cached_property
    def spread(self) -> Floats:
        """A square root of the coordinates' covariance, with those on an edge held there."""
        inside = np.flatnonzero(~self.on_edge)
        bends, directions = np.linalg.eigh(self.optimum.curvature[np.ix_(inside, inside)])
        spread = np.zeros((len(self.on_edge), len(inside)))
        spread[inside] = directions / np.sqrt(np.maximum(bends, 0.01))
        return spread

    @property
    def regular(self) -> bool:
        """Whether the likelihood is peaked enough, away from any edge, for Wald intervals to hold."""
        if self.surface.mirrored:
            # Where an ordered pair meets is an edge too.
            gap, error = self.optimum.point[0] - self.optimum.point[1], self.spread[0] - self.spread[1]
            if gap < Z_95 * np.linalg.norm(error):
                return False
        return self.widest_error < 1

    @property
    def widest_error(self) -> float:
        """The largest standard error of any coordinate, which is infinite on an edge."""
        return np.inf if self.on_edge.any() else float(np.linalg.norm(self.spread, axis=1).max(initial=0.0))

    def wald(self) -> tuple[Floats, Floats, Floats]:
        """Each parameter's standard error, and its 95% interval from the log or logit scale."""
        nudge = 1e-5
        nudged = self.surface.values(self.optimum.point + nudge * self.spread.T)
        errors = np.linalg.norm(nudged - self.values, axis=0) / nudge
        low, high = self.values.copy(), self.values.copy()
        for column in self.surface.free:
            parameter = self.surface.space.parameters[column]
            link = to_link(parameter, self.values[column])
            reach = Z_95 * np.linalg.norm(to_link(parameter, nudged[:, column]) - link) / nudge
            low[column], high[column] = from_link(parameter, link + np.array([-reach, reach]))
        return errors, low, high

    def normal_values(self, count: int, rng: np.random.Generator) -> Floats:
        """Rows of values from the normal approximation to the likelihood."""
        normals = rng.standard_normal((count, self.spread.shape[1]))
        return self.surface.values(self.optimum.point + normals @ self.spread.T)


def maximise(space: StateSpace, fixed: Mapping[str, float] | None = None) -> Maximum:
    surface = Surface(space, fixed)
    best = global_optimum(surface)
    if not np.isfinite(best.height):
        raise TrackError("The likelihood cannot be computed. Check the coordinates and their errors.")
    return Maximum(surface, best)
