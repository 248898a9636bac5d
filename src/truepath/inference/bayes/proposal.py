"""Learning a proposal that covers the whole posterior, plateaus and curved ridges included.

It begins as a hump on each summit. Each round draws from it, refits it to every point so far, and
adds components where it falls furthest short. Points are weighted against all the rounds' proposals
together (Cornuet et al. 2012, Scandinavian Journal of Statistics 39: 798).

It aims a little wider than the posterior. Too dense a proposal wastes a few draws, but where it is too
thin a chain sticks, and that is in the tails, where the ends of the intervals lie.
"""

from collections.abc import Callable, Sequence

import numpy as np

from truepath.arrays import Floats
from truepath.inference.bayes.mixture import Mixture
from truepath.inference.newton import Summit

_POINTS_A_ROUND, _MOST_ROUNDS = 500, 32
# This share of the aim is the posterior raised to this power.
_FLAT_SHARE, _FLAT_POWER = 0.25, 0.35
# This share of the proposal is this much wider than the rest, to reach whatever that has missed.
_WIDE_SHARE, _WIDER = 0.04, 3.0
# The components added in a round, the share of each, and its size beside its neighbour's.
_SCOUTS, _SCOUT_SHARE, _SCOUT_SIZE = 3, 0.1, 1.3
# Learning stops when the places that are this many times too thin would waste this share of the draws.
_THIN, _STUCK = 3.0, 0.05


class Proposal:
    def __init__(self, target: Callable[[Floats], Floats], summits: Sequence[Summit]) -> None:
        self.target = target
        bends, directions = np.linalg.eigh(np.array([summit.curvature for summit in summits]))
        roots = np.linalg.cholesky(directions / np.maximum(np.abs(bends), 0.1)[:, None] @ directions.mT)
        centres = np.array([summit.point for summit in summits])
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

    def learn(self, rng: np.random.Generator) -> None:
        for _ in range(_MOST_ROUNDS):
            self._try(rng)
            aim = (1 - _FLAT_SHARE) * self.weights() + _FLAT_SHARE * self.weights(_FLAT_POWER)
            # A chain stays on a point for about as many draws as the proposal falls short there.
            shortfalls = self._shortfalls(aim, self.mixture)
            stuck = aim @ np.where(shortfalls > _THIN, shortfalls, 0)
            # More steps than two would shrink components on to the few points that they have.
            for _ in range(2):
                self._core = self._core.refitted(self.points, aim / (aim @ aim))
            if stuck < _STUCK:
                return
            for _ in range(_SCOUTS):
                worst = self.points[(aim * self._shortfalls(aim, self._core)).argmax()]
                scout = self._core.component_at(worst).widened(_SCOUT_SIZE)
                self._core = self._core.joined(scout, _SCOUT_SHARE)

    def _try(self, rng: np.random.Generator) -> None:
        mixture = self.mixture
        self._tried.append(mixture)
        points = mixture.draw(_POINTS_A_ROUND, rng)
        earlier = np.logaddexp(self._covered, mixture.log_density(self.points))
        fresh = np.logaddexp.reduce([each.log_density(points) for each in self._tried])
        self._covered = np.concatenate([earlier, fresh])
        self.points = np.vstack([self.points, points])
        self.heights = np.append(self.heights, self.target(points))

    def _shortfalls(self, aim: Floats, mixture: Mixture) -> Floats:
        """At each point, how many times denser the aim is than the mixture."""
        shortfalls: Floats = aim * _POINTS_A_ROUND * np.exp(self._covered - mixture.log_density(self.points))
        return shortfalls
