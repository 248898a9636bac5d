"""Markov chains for the adaptive model's parameters, on the mixture filter's likelihood.

Each move is a preconditioned Crank–Nicolson step about a Student-t reference (Kamatani 2017), which is as
good as an independent draw where the posterior is near that reference, and a random walk where it is not.
The reference and the step are tuned in the burn-in, and then held, so the kept draws are exact Metropolis.
"""

import numpy as np

from truepath.arrays import Floats
from truepath.kalman.lanes import WIDTH
from truepath.models.adaptive.estimation import Estimated, plausible_values
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.readable import readable

_DEGREES_OF_FREEDOM = 10
_MOVES_A_DRAW = 10
# The burn-in refits the reference after each of these shares of its length.
_REFITS = (0.1, 0.2, 0.35, 0.6, 1.0)
_BEST_ACCEPTANCE = 0.25


class ParameterSampler:
    first_draws = 300

    def __init__(
        self, model: AdaptiveModel, start: Estimated, chains: int, burn_in: int, rng: np.random.Generator
    ) -> None:
        self.model, self.rng, self.free = model, rng, model.prior.free
        self.centre, self.root, self.size = start.values[self.free], start.spread[self.free], 0.3
        self.current = plausible_values(model, start, 2 * chains)[::2]
        self.heights = self.model.log_posterior(self.current)
        self.rows = np.empty((chains, 0, len(start.values)))
        self._tune(burn_in)

    def extend(self, count: int) -> dict[str, Floats]:
        rows = self._run(count)
        self.rows = np.hstack([self.rows, rows])
        free = readable(self.model, rows.reshape(-1, rows.shape[2])).items()
        return {parameter.name: draws.reshape(-1, count) for parameter, draws in free if np.ptp(draws)}

    def _tune(self, burn_in: int) -> None:
        seen = self.rows
        for share in _REFITS if burn_in >= 10 * len(_REFITS) else ():
            seen = np.hstack([seen, self._run(round(share * burn_in) - seen.shape[1], tuning=True)])
            recent = seen[:, seen.shape[1] // 4 :, self.free].reshape(-1, len(self.free))
            # Shrunk towards the last reference, since the draws are few and alike.
            trust = len(recent) / (len(recent) + 10 * len(self.free))
            self.centre = trust * recent.mean(axis=0) + (1 - trust) * self.centre
            covariance = trust * np.cov(recent.T) + (1 - trust) * self.root @ self.root.T
            self.root = np.linalg.cholesky(covariance).astype(float)
        self._run(burn_in - seen.shape[1], tuning=True)

    def _run(self, count: int, tuning: bool = False) -> Floats:
        rows, whiten = (
            np.empty((len(self.current), count, self.current.shape[1])),
            np.linalg.inv(self.root).astype(float),
        )
        for draw in range(count):
            accepted = np.mean([self._move(whiten) for _ in range(_MOVES_A_DRAW)])
            if tuning:
                self.size = min(self.size * np.exp(0.5 * (accepted - _BEST_ACCEPTANCE)), 1.0)
            rows[:, draw] = self.current
        return rows

    def _move(self, whiten: Floats) -> float:
        """Multiple-try Metropolis with exchangeable tries (Tjelmeland 2004), which fills the spare lanes.

        Returns the share of the chains that moved.
        """
        (chains, _), size = self.current.shape, len(self.free)
        tries = max(WIDTH // chains, 1)
        now = (self.current[:, self.free] - self.centre) @ whiten.T
        # Given its scale, the Student-t is normal. The scale is drawn given the chain's place.
        scale = (_DEGREES_OF_FREEDOM + (now**2).sum(axis=1)) / self.rng.chisquare(
            _DEGREES_OF_FREEDOM + size, chains
        )
        noise = self.rng.standard_normal((tries + 1, chains, size)) * np.sqrt(scale)[:, None]
        # Two half steps through a common point leave the chain's place and its tries exchangeable.
        keep = (1 - self.size**2) ** 0.25
        between = keep * now + np.sqrt(1 - keep**2) * noise[0]
        tried = keep * between + np.sqrt(1 - keep**2) * noise[1:]
        rows = np.tile(self.current, (tries + 1, 1, 1))
        rows[1:, :, self.free] = self.centre + tried @ self.root.T
        heights = np.vstack(
            [self.heights, self.model.log_posterior(rows[1:].reshape(tries * chains, -1)).reshape(tries, -1)]
        )
        squares = (np.concatenate([now[None], tried]) ** 2).sum(axis=2)
        logs = heights + (_DEGREES_OF_FREEDOM + size) / 2 * np.log1p(squares / _DEGREES_OF_FREEDOM)
        weights, every = np.exp(logs - logs.max(axis=0)), np.arange(chains)
        # Choose among the tries, and accept against all the other points.
        total = weights[1:].sum(axis=0)
        chosen = 1 + (weights[1:-1].cumsum(axis=0) < total * self.rng.random(chains)).sum(axis=0)
        moves = self.rng.random(chains) * (total - weights[chosen, every] + weights[0]) < total
        self.current, self.heights = rows[chosen * moves, every], heights[chosen * moves, every]
        return float(moves.mean())
