"""Markov chains over the parameters, the history and the path together, with no mixture filter in them.

A history pins down the ladder that its levels refer to, and a path pins down its own smoothness, so
a chain that held either one would crawl. Each draw therefore holds them in turn (Yu and Meng 2011):

    1. the history, given the parameters, with the path integrated out;
    2. the parameters, given the history, with the path still integrated out;
    3. a path, given both;
    4. the parameters, given the path, with the history summed out;
    5. the history, given both.

The model is the one whose parameters the fast method seeks: nearly equal spans share a row of the table
of steps, and leaps stay where the mixture filter put them.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from truepath import kalman
from truepath.arrays import Floats, Points
from truepath.models.adaptive import conditionals, langevin
from truepath.models.adaptive.course import LEVELS, Law
from truepath.models.adaptive.histories import SETTINGS, Effort, run_chains
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.readable import readable
from truepath.models.adaptive.sampler import first_history, sweep

_SWEEPS = 3
# The curvature is read from the spread of this many blocks of the track.
_BLOCKS = 1000


class ExactSampler:
    first_draws = 200

    def __init__(self, model: AdaptiveModel, best: Floats, starts: Floats, rng: np.random.Generator) -> None:
        """A chain from each row of `starts`. Leaps are found once for them all, at the `best` values."""
        self.model, self.values, self.rng = model, starts, rng
        self.course = model.course(exact=False)
        ((history,),) = run_chains(model, best[None], Effort(burn_in=0, kept=1, spacing=1), rng)
        self.leaps = history.leap_variances
        self.levels, self.parts = (
            np.tile(each, (len(starts), 1)) for each in (history.levels, history.parts)
        )
        self.paths = np.empty((len(starts), len(model.knots), 2), complex)
        self.rows = np.empty((len(starts), 0, len(best)))  # every draw so far
        self._level_chances = np.ones((len(model.knots), LEVELS))
        self._part_chances = np.empty((len(model), self.course.parts.shape[1] + 1))

        # Which quantities and tables the free parameters touch. A held one has no chain to diagnose.
        free = model.prior.free
        nudges = np.vstack([best, best + np.eye(len(best))[free]])
        self._sampled = {each for each, values in readable(model, nudges).items() if np.ptp(values)}
        law, *nudged = self._laws(nudges)
        steps, errors, widths = np.array(
            [
                [(new.steps != law.steps).any() for new in nudged],
                [(new.mixing != law.mixing).any() for new in nudged],
                [(new.mixing != law.mixing)[..., 0].any() for new in nudged],
            ],
            bool,
        )
        self._of_kalman, self._of_path, self._of_errors = free[steps | widths], free[~errors], free[errors]

    def extend(self, count: int) -> dict[str, Floats]:
        rows = np.stack([self.advance() for _ in range(count)], axis=1)
        self.rows = np.hstack([self.rows, rows])
        found = readable(self.model, rows.reshape(-1, rows.shape[2]))
        return {each.name: draws.reshape(-1, count) for each, draws in found.items() if each in self._sampled}

    def advance(self) -> Floats:
        course, prior, rng, knots = self.course, self.model.prior, self.rng, len(self.model.knots)
        for law, levels, parts in zip(self._laws(self.values), self.levels, self.parts, strict=True):
            sweep(course, law, self.leaps, rng.random((2 * _SWEEPS, knots)), levels, parts)
        self.values = langevin.move(self._given_history, prior, self._of_kalman, self.values, rng)
        for chain, law in enumerate(self._laws(self.values)):
            self.paths[chain] = self._draw_path(chain, law)
        self.values = langevin.move(self._of_paths, prior, self._of_path, self.values, rng)
        self.values = langevin.move(self._given_paths, prior, self._of_errors, self.values, rng)
        for chain, law in enumerate(self._laws(self.values)):
            self._draw_history(chain, law)
        return self.values

    def _draw_path(self, chain: int, law: Law) -> Points:
        course, knots, count = self.course, len(self.model.knots), self.course.parts.shape[1]
        parts, tame = np.minimum(self.parts[chain], count - 1), self.parts[chain] < count
        fixes, factor = course.parts[np.arange(len(parts)), parts, :6].T, law.mixing[course.group, parts, 0]
        fixes[2:] *= factor
        fixes[5] *= factor
        timeline = kalman.Timeline(
            np.zeros((6, knots)), np.zeros(knots, np.int8), np.arange(knots - 1), False
        )
        timeline.fixes[:, self.model.fix_knots] = fixes
        timeline.kind[self.model.fix_knots] = tame | ~tame.any()
        steps = law.steps[course.step_at, :, self.levels[chain]].T.copy()
        steps[2] += self.leaps
        paths = self.rng.standard_normal((1, knots, 4)).view(complex)
        kalman.draw_paths(timeline, steps, SETTINGS, kalman.filter_states(timeline, steps, SETTINGS), paths)
        return np.asarray(paths[0] if course.planar else paths[0].real, complex)

    def _draw_history(self, chain: int, law: Law) -> None:
        course, path, levels, parts = self.course, self.paths[chain], self._level_chances, self._part_chances
        conditionals.path_density(course, law, self.leaps, path, np.zeros(1), levels[1:])
        conditionals.fixes_given_path(course, law.mixing, path[self.model.fix_knots, 0], np.zeros(1), parts)
        uniforms = self.rng.random((2, len(path)))
        first_history(course, law, levels, parts, uniforms, self.levels[chain], self.parts[chain])

    def _given_history(self, values: Floats) -> Floats:
        terms = self._blank(values)
        for (chain, row), law in zip(_cells(values), self._laws(values), strict=True):
            history = self.levels[chain], self.parts[chain]
            conditionals.fixes_given_history(self.course, law, self.leaps, *history, terms[chain, row])
        return terms

    def _of_paths(self, values: Floats) -> Floats:
        terms, spare = self._blank(values), self._level_chances
        for (chain, row), law in zip(_cells(values), self._laws(values), strict=True):
            conditionals.path_density(
                self.course, law, self.leaps, self.paths[chain], terms[chain, row], spare
            )
        return terms

    def _given_paths(self, values: Floats) -> Floats:
        terms, places = self._blank(values), self.paths[:, :, 0].take(self.model.fix_knots, axis=1)
        mixings = self.model.errors.mixing(values.reshape(-1, values.shape[-1]), self.model.least_tau)
        for (chain, row), mixing in zip(_cells(values), mixings, strict=True):
            conditionals.fixes_given_path(
                self.course, mixing, places[chain], terms[chain, row], self._part_chances
            )
        return terms

    def _laws(self, values: Floats) -> Iterator[Law]:
        return self.model.laws(values.reshape(-1, values.shape[-1]), exact=False)

    def _blank(self, values: Floats) -> Floats:
        return np.zeros((*values.shape[:2], min(len(self.model.knots), _BLOCKS)))


def _cells(values: Floats) -> Iterator[tuple[int, int]]:
    return product(range(values.shape[0]), range(values.shape[1]))
