"""A mixture of Student's t laws: flexible enough to follow a ridge, and heavier-tailed than its target."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from truepath.arrays import Floats

_FREEDOM = 6.0
# In a refit, a component's old shape counts for this many points, so that none collapses.
_INERTIA = 20.0


@dataclass(frozen=True)
class Mixture:
    shares: Floats  # (components,)
    centres: Floats  # (components, size)
    roots: Floats  # (components, size, size): Cholesky factors of the scale matrices

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        which = rng.choice(len(self.shares), count, p=self.shares)
        normals = rng.standard_normal((count, self.centres.shape[1]))
        normals *= np.sqrt(_FREEDOM / rng.chisquare(_FREEDOM, (count, 1)))
        points: Floats = self.centres[which] + np.einsum("nij,nj->ni", self.roots[which], normals)
        return points

    def log_density(self, points: Floats) -> Floats:
        """Up to a constant that all mixtures of one size share."""
        parts, _ = self._parts(points)
        top = parts.max(axis=0)
        total: Floats = top + np.log(np.exp(parts - top).sum(axis=0))
        return total

    def joined(self, other: "Mixture", share: float) -> Self:
        return type(self)(
            np.concatenate([(1 - share) * self.shares, share * other.shares]),
            np.concatenate([self.centres, other.centres]),
            np.concatenate([self.roots, other.roots]),
        )

    def widened(self, factor: float) -> Self:
        return type(self)(self.shares, self.centres, factor * self.roots)

    def component_at(self, point: Floats) -> Self:
        """One component there, shaped like the one that is now nearest."""
        nearest = self._parts(point[None])[0].argmax()
        return type(self)(np.ones(1), point[None], self.roots[[nearest]])

    def refitted(self, points: Floats, weights: Floats) -> Self:
        """A step of expectation–maximisation (Cappé et al. 2008, Statistics and Computing 18: 447).

        The weights sum to the number of independent points that they are worth.
        """
        parts, squares = self._parts(points)
        claims = np.exp(parts - parts.max(axis=0))
        claims *= weights / claims.sum(axis=0)
        pulls = claims * (_FREEDOM + points.shape[1]) / (_FREEDOM + squares)
        centres = (pulls @ points + self.centres) / (pulls.sum(axis=1, keepdims=True) + 1)
        offsets = points.T - centres[..., None]
        scatter = (offsets * pulls[:, None]) @ offsets.mT + _INERTIA * self.roots @ self.roots.mT
        counts = claims.sum(axis=1)
        roots = np.linalg.cholesky(scatter / (counts + _INERTIA)[:, None, None])
        return type(self)((counts + 1) / (counts + 1).sum(), centres, roots)

    def _parts(self, points: Floats) -> tuple[Floats, Floats]:
        """For each component and point: its part of the log density, and the squared distance."""
        whitened = np.linalg.inv(self.roots) @ (points.T - self.centres[..., None])
        squares = np.einsum("kin,kin->kn", whitened, whitened)
        heights = np.log(self.shares) - np.log(self.roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
        return heights[:, None] - (_FREEDOM + points.shape[1]) / 2 * np.log1p(squares / _FREEDOM), squares
