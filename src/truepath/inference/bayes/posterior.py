"""The parameters' posterior with the path integrated out, over coordinates that have no bounds.

The Kalman filter's likelihood is already that integral. Coordinates follow the likelihood surface's:
logarithms, with sigma measured by how far it moves the animal. Near an end of a parameter's range
they are stretched, so that mass piled against the end becomes an ordinary hump:

    x = u + softplus(low − u) − softplus(u − high)
"""

import numpy as np

from truepath.arrays import Floats
from truepath.errors import TrackError
from truepath.inference.bayes.priors import Priors
from truepath.inference.newton import Optimum, local_maximum

# The likelihood is taken as zero this far outside its surface's box, before its numbers overflow.
_MARGIN = 25.0
# Fixes times parameter rows in one call of the filter, which bounds the memory for its steps.
_BATCH = 200_000
# A mode this far below the best, in log density, holds no mass worth a visit.
_NEGLIGIBLE = 12.0
# The density drops to zero where an ordered pair meets, so a climb starts with them this factor apart.
_APART = 1.2


class Posterior:
    def __init__(self, priors: Priors) -> None:
        self.priors, self.space, self.surface = priors, priors.space, priors.surface
        self.low, self.high = self.surface.low - _MARGIN, self.surface.high + _MARGIN
        self._logged = np.array([parameter.kind != "fraction" for parameter in priors.parameters])
        with np.errstate(divide="ignore"):
            self._ends = self._to_link(priors.ranges.T)

    def __call__(self, points: Floats) -> Floats:
        """The log density of rows of coordinates, up to a constant."""
        heights = np.full(len(points), -np.inf)
        inside = np.flatnonzero(((points >= self.low) & (points <= self.high)).all(axis=1))
        batch = max(_BATCH // len(self.space.measurements), 1)
        with np.errstate(all="ignore"):
            values, log_jacobian = self._transform(points[inside])
            heights[inside] = self.priors.log_density(values) + log_jacobian
            for first in range(0, len(inside), batch):
                rows = slice(first, first + batch)
                heights[inside[rows]] += self.space.log_likelihood(values[rows])
        return np.where(np.isfinite(heights), heights, -np.inf)

    def values(self, points: Floats) -> Floats:
        return self._transform(points)[0]

    def modes(self, starts: Floats) -> list[Optimum]:
        """The local maxima uphill from rows of values, but for any that hold next to no mass."""
        found = [local_maximum(self, self._point(start), self.low, self.high) for start in starts]
        best = max(optimum.height for optimum in found)
        if not np.isfinite(best):
            raise TrackError(
                "The posterior cannot be computed. Check the coordinates, their errors and the priors."
            )
        return [optimum for optimum in found if best - optimum.height < _NEGLIGIBLE]

    def _point(self, values: Floats) -> Floats:
        """The coordinates of one row of values, brought a little inside their ranges."""
        low, high = self._ends
        inset, values = 1e-3 * np.minimum(high - low, 1.0), values.copy()
        if self.space.model.ordered and values[0] < _APART * values[1]:
            values[:2] *= [_APART, 1 / _APART]
        links = self._to_link(values[self.surface.free]).clip(low + inset, high - inset)
        point: Floats = links + np.log(-np.expm1(low - links)) - np.log(-np.expm1(links - high))
        point += self._shear(links[None])[0]
        return point

    def _transform(self, points: Floats) -> tuple[Floats, Floats]:
        links, log_slopes = self._squeeze(points - self._shear(self._squeeze(points)[0]))
        return self._from_link(links), (log_slopes + links * self._logged).sum(axis=1)

    def _shear(self, links: Floats) -> Floats:
        """What turns log sigma into the log of how far it moves the animal."""
        is_sigma = np.equal(self.surface.free, self.space.sigma_column)
        return np.outer(np.log(self.surface.reach(self._from_link(links))), is_sigma)

    def _squeeze(self, points: Floats) -> tuple[Floats, Floats]:
        below, above = np.logaddexp(0, self._ends[0] - points), np.logaddexp(0, points - self._ends[1])
        return points + below - above, -below - above

    def _to_link(self, values: Floats) -> Floats:
        links: Floats = np.log(values, out=values.copy(), where=self._logged)
        return links

    def _from_link(self, links: Floats) -> Floats:
        """Rows of every parameter's value, those that are held included."""
        values = np.tile(self.surface.held, (len(links), 1))
        values[:, self.surface.free] = np.exp(links, out=links.copy(), where=self._logged)
        return values
