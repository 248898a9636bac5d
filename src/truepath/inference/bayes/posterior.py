"""The parameters' posterior with the path integrated out, over coordinates that have no bounds.

The Kalman filter's likelihood is already that integral. Coordinates follow the likelihood surface's:
logarithms, with sigma measured by how far it moves the animal. Near an end of a parameter's range
they are stretched, so that mass piled against the end becomes an ordinary hump:

    x = u + softplus(low − u) − softplus(u − high)
"""

import numpy as np

from truepath.arrays import Floats
from truepath.inference.bayes.priors import Priors

# The likelihood is taken as zero this far outside its surface's box, before its numbers overflow.
_MARGIN = 25.0
# Fixes times parameter rows in one call of the filter, which bounds the memory for its steps.
_BATCH = 200_000


class Posterior:
    def __init__(self, priors: Priors) -> None:
        self.priors, self.space, self.surface = priors, priors.space, priors.surface
        self.low, self.high = self.surface.low - _MARGIN, self.surface.high + _MARGIN
        self._logged = np.array([parameter.kind != "fraction" for parameter in self.space.parameters])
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

    def point(self, values: Floats) -> Floats:
        """The coordinates of one row of values, brought a little inside their ranges."""
        low, high = self._ends
        inset = 1e-3 * np.minimum(high - low, 1.0)
        links = self._to_link(values).clip(low + inset, high - inset)
        point: Floats = links + np.log(-np.expm1(low - links)) - np.log(-np.expm1(links - high))
        point[self.space.sigma_column] += np.log(self.surface.reach(self._from_link(links[None])))[0]
        return point

    def _transform(self, points: Floats) -> tuple[Floats, Floats]:
        shaped = self._from_link(self._squeeze(points)[0])
        unsheared = points.copy()
        unsheared[:, self.space.sigma_column] -= np.log(self.surface.reach(shaped))
        links, log_slopes = self._squeeze(unsheared)
        return self._from_link(links), (log_slopes + links * self._logged).sum(axis=1)

    def _squeeze(self, points: Floats) -> tuple[Floats, Floats]:
        below, above = np.logaddexp(0, self._ends[0] - points), np.logaddexp(0, points - self._ends[1])
        return points + below - above, -below - above

    def _to_link(self, values: Floats) -> Floats:
        links: Floats = np.log(values, out=values.copy(), where=self._logged)
        return links

    def _from_link(self, links: Floats) -> Floats:
        values: Floats = np.exp(links, out=links.copy(), where=self._logged)
        return values
