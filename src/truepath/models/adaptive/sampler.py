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

type Tried = tuple[Floats, Floats]  # rows of free parameters, and their log posteriors

_DEGREES_OF_FREEDOM = 6
# The moves that make one draw, as shares of the tuned step.
_STEP_SHARES, _BEST_ACCEPTANCE = (0.35, 0.7, 1.0, 1.4) * 2, 0.4
# A long enough burn-in refits the reference after each of these shares of its length.
_REFITS, _SHORTEST_FOR_REFITS = (0.12, 0.25, 0.4, 0.6, 0.9), 50
# Log densities by which a chain lags the best at one draw, or on average, if it is at a lower optimum.
_STUCK, _APART, _RETRIES = 20.0, 5.0, 2
# Each refit stays near the last, and changes no direction's precision by more than these factors.
_RIDGE, _PRECISION_CHANGE = 30.0, (0.3, 10.0)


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
        self.burn_in = burn_in
        self._tune(burn_in)

    def extend(self, count: int) -> dict[str, Floats]:
        rows = self._run(count)
        for _ in range(_RETRIES if self.burn_in >= _SHORTEST_FOR_REFITS and not self.rows.size else 0):
            # If a chain has since found a higher optimum, that was burn-in too, and all start from there.
            late = rows[:, count // 2 :: max(count // 40, 1)]
            heights = self.model.log_posterior(np.vstack(list(late))).reshape(len(rows), -1).mean(axis=1)
            if np.ptp(heights) < _APART:
                break
            self.current[:], self.heights[:] = self.current[heights.argmax()], self.heights[heights.argmax()]
            self.centre = late[heights.argmax()][:, self.free].mean(axis=0)
            self._tune(self.burn_in)
            rows = self._run(count)
        self.rows = np.hstack([self.rows, rows])
        free = readable(self.model, rows.reshape(-1, rows.shape[2])).items()
        return {parameter.name: draws.reshape(-1, count) for parameter, draws in free if np.ptp(draws)}

    def _tune(self, burn_in: int) -> None:
        tried: list[Tried] = []
        done = 0
        for share in _REFITS if burn_in >= _SHORTEST_FOR_REFITS else ():
            self._run(round(share * burn_in) - done, tried)
            done = round(share * burn_in)
            # A chain that is stuck at a far lower optimum starts again from the best one's place.
            stuck = self.heights < self.heights.max() - _STUCK
            self.current[stuck], self.heights[stuck] = self.current[self.heights.argmax()], self.heights.max()
            self._refit(*map(np.concatenate, zip(*tried[len(tried) // 4 :], strict=True)))
        self._run(burn_in - done, tried)

    def _refit(self, points: Floats, heights: Floats) -> None:
        """Fit a quadratic to the log posterior by ridge regression. Every try counts, taken or not, so this
        is far less noisy than the covariance of the chains."""
        size = len(self.free)
        near = heights > np.median(heights) - 3 * np.sqrt(size / 2)
        white, (i, j) = np.linalg.solve(self.root, (points[near] - self.centre).T).T, np.triu_indices(size)
        terms = np.column_stack([white, white[:, i] * white[:, j]])
        terms -= terms.mean(axis=0)
        misfit = heights[near] + 0.5 * (white**2).sum(axis=1)
        found = np.linalg.solve(terms.T @ terms + _RIDGE * np.eye(terms.shape[1]), terms.T @ misfit)
        curve = np.zeros((size, size))
        curve[i, j] = found[size:]
        precisions, axes = np.linalg.eigh(np.eye(size) - curve - curve.T)
        root = axes / np.sqrt(precisions.clip(*_PRECISION_CHANGE))
        self.centre = self.centre + self.root @ root @ root.T @ found[:size]
        self.root = self.root @ root

    def _run(self, count: int, tried: list[Tried] | None = None) -> Floats:
        """Given a list, it tunes the step, and adds each move's tries to the list."""
        rows = np.empty((len(self.current), count, self.current.shape[1]))
        whiten = np.linalg.inv(self.root).astype(float)
        for draw in range(count):
            # Short steps among the long ones free a chain from a tail that the reference lacks.
            moves = [self._move(whiten, min(self.size * share, 1.0)) for share in _STEP_SHARES]
            if tried is not None:
                tried += [each for _, each in moves]
                moved = np.mean([share for share, _ in moves])
                self.size = min(self.size * np.exp(0.5 * (moved - _BEST_ACCEPTANCE)), 1.0)
            rows[:, draw] = self.current
        return rows

    def _move(self, whiten: Floats, step: float) -> tuple[float, Tried]:
        """Multiple-try Metropolis with exchangeable tries (Tjelmeland 2004), which fills the spare lanes.

        Returns the share of the chains that moved, and the tries.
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
        keep = (1 - step**2) ** 0.25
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
        return float(moves.mean()), (rows[1:, :, self.free].reshape(-1, size), heights[1:].ravel())
