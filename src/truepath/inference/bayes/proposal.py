"""Adaptive importance sampling: a proposal that covers the posterior, plateaus and curved ridges included.

It begins as a component on each mode. Each round draws from it, refits it to every point so far, and
adds components where it falls furthest short. Points are weighted against all the rounds' proposals
together (Cornuet et al. 2012, Scandinavian Journal of Statistics 39: 798).

It aims a little wider than the posterior. Too dense a proposal wastes a few draws, but where it is too
thin a chain sticks, and that is in the tails, where the ends of the intervals lie.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from truepath.arrays import Floats
from truepath.inference.newton import Optimum

# This share of the aim is the posterior raised to this power.
_FLAT_SHARE, _FLAT_POWER = 0.25, 0.35
# This share of the proposal is this much wider than the rest, to reach whatever that has missed.
_WIDE_SHARE, _WIDER = 0.04, 3.0
# The components added in a round, the share of each, and its size beside its neighbour's.
_ADDED, _ADDED_SHARE, _ADDED_SIZE = 3, 0.1, 1.3
# The proposal is too thin where the aim is this many times denser.
_THIN = 3.0
# The components' degrees of freedom.
_FREEDOM = 6.0
# In a refit, a component's old shape counts for this many points, so that none collapses.
_INERTIA = 20.0


@dataclass(frozen=True)
class Mixture:
    """Of Student's t laws: flexible enough to follow a ridge, and heavier-tailed than its target."""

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

    def joined(self, other: Mixture, share: float) -> Self:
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


class Proposal:
    def __init__(
        self, target: Callable[[Floats], Floats], optima: Sequence[Optimum], round_size: int
    ) -> None:
        self.target, self.round_size = target, round_size
        bends, directions = np.linalg.eigh(np.array([optimum.curvature for optimum in optima]))
        roots = np.linalg.cholesky(directions / np.maximum(np.abs(bends), 0.1)[:, None] @ directions.mT)
        centres = np.array([optimum.point for optimum in optima])
        self._core = Mixture(np.full(len(centres), 1 / len(centres)), centres, roots)
        self._tried: list[Mixture] = []
        # Every point so far, the target's log density there, and that of the sum of the proposals tried.
        self.points, self.heights, self._covered = np.empty((0, centres.shape[1])), np.empty(0), np.empty(0)

    @property
    def mixture(self) -> Mixture:
        return self._core.joined(self._core.widened(_WIDER), _WIDE_SHARE)

    def weights(self, power: float = 1.0) -> Floats:
        """Each point's share of the target raised to a power."""
        log_weights = power * self.heights - self._covered
        weights: Floats = np.exp(log_weights - log_weights.max())
        return weights / float(weights.sum())

    def refit(self) -> float:
        """Fit the mixture to every point so far. Gives the share of draws that the last one would waste."""
        aim = self._aim()
        # A chain stays on a point for about as many draws as the proposal falls short there.
        shortfalls = self._shortfalls(aim, self.mixture)
        # More steps than two would shrink components on to the few points that they have.
        for _ in range(2):
            self._core = self._core.refitted(self.points, aim / (aim @ aim))
        return float(aim @ np.where(shortfalls > _THIN, shortfalls, 0))

    def add_components(self) -> None:
        """Where the mixture falls furthest short."""
        aim = self._aim()
        for _ in range(_ADDED):
            worst = self.points[(aim * self._shortfalls(aim, self._core)).argmax()]
            self._core = self._core.joined(self._core.component_at(worst).widened(_ADDED_SIZE), _ADDED_SHARE)

    def explore(self, rng: np.random.Generator) -> None:
        """Draw a round of points, and evaluate the target there."""
        mixture = self.mixture
        self._tried.append(mixture)
        points = mixture.draw(self.round_size, rng)
        earlier = np.logaddexp(self._covered, mixture.log_density(self.points))
        fresh = np.logaddexp.reduce([each.log_density(points) for each in self._tried])
        self._covered = np.concatenate([earlier, fresh])
        self.points = np.vstack([self.points, points])
        self.heights = np.append(self.heights, self.target(points))

    def _aim(self) -> Floats:
        return (1 - _FLAT_SHARE) * self.weights() + _FLAT_SHARE * self.weights(_FLAT_POWER)

    def _shortfalls(self, aim: Floats, mixture: Mixture) -> Floats:
        """At each point, how many times denser the aim is than the mixture."""
        shortfalls: Floats = aim * self.round_size * np.exp(self._covered - mixture.log_density(self.points))
        return shortfalls
