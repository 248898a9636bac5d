"""The posterior as a set of histories, each at its own plausible parameters.

Histories are set by the fixes alone, so the times asked for change nothing. A long track is worked
through in overlapping stretches, which keeps the working memory the same whatever its length.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from truepath.arrays import Floats, Integers, Points
from truepath.models.adaptive import places
from truepath.models.adaptive.hedging import (
    doubling_back,
    hedge,
    quickened,
    restless_histories,
    widen_between_fixes,
)
from truepath.models.adaptive.histories import Effort, Given, History, run_chains
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.regions import regions

_STRETCH, _MARGIN = 8000, 200  # fixes
_TIMES_AT_ONCE = 30_000
_VISIT_SPACING = 6  # knots
_HISTORIES_FOR_VISITS = 8


class Stretch(NamedTuple):
    rows: slice  # of the fixes, with the margins
    start: float  # the time from which it answers
    histories: list[History]
    restless: list[History]
    doubling_back: float

    @property
    def all(self) -> list[History]:
        return self.histories + self.restless


class Ensemble:
    def __init__(self, model: AdaptiveModel, values: Floats, effort: Effort) -> None:
        """Runs a chain for each row of `values`."""
        self.model, self.effort = model, effort
        self.stretches: list[Stretch] = []
        edges = np.linspace(0, len(model), max(round(len(model) / _STRETCH), 1) + 1).astype(int)
        for number, (first, last) in enumerate(pairwise(edges)):
            rows = slice(max(first - _MARGIN, 0), min(last + _MARGIN, len(model)))
            part, rng = self._part(rows), np.random.default_rng(number)
            chains = list(run_chains(part, quickened(model, values), effort, rng))
            restless = restless_histories(part, [each[-1] for each in chains], rng)
            start = model.errors.stated.time[first] if number else -np.inf
            doubling = doubling_back(part, chains[0][-1])
            self.stretches.append(Stretch(rows, start, list(chain(*chains)), restless, doubling))

    def locate(self, time: Floats) -> tuple[Points, Floats, Floats]:
        """The best position, the covariance about it, and the 95% ellipse."""
        centres, covariances, ellipses = np.empty(len(time), complex), *np.empty((2, 3, len(time)))
        planar = self.model.errors.stated.axes == 2
        for stretch, part, asked in self._share_out(time):
            for rows in np.array_split(asked, -(-len(asked) // _TIMES_AT_ONCE)):
                mixtures = Given(part, time[rows]).smooth(stretch.all)
                weights = hedge(self.model, stretch.restless, mixtures)
                widen_between_fixes(part, stretch.doubling_back, time[rows], mixtures)
                centres[rows] = places.best_positions(
                    mixtures, weights, *self._when(time[rows]), self._visits
                )
                covariances[:, rows], ellipses[:, rows] = regions(mixtures, weights, centres[rows], planar)
        return centres, covariances, ellipses

    def draw(self, time: Floats, count: int, rng: np.random.Generator) -> Points:
        paths, ends = np.empty((count, len(time)), complex), np.empty(count, complex)
        # Between precise fixes the restless histories would only rob some paths of every rest.
        first = self.stretches[0]
        choices = rng.integers(
            len(first.all if self.model.errors.argos_share > 0.5 else first.histories), size=count
        )
        starts, joined = [stretch.start for stretch in self.stretches], -np.inf
        for stretch, part, asked in self._share_out(time):
            # Each path is also drawn where the next stretch takes over, and is pinned there.
            end = min((start for start in starts if start > stretch.start), default=part.knots[-1])
            given = Given(part, np.append(time[asked], [max(stretch.start, part.knots[0]), end]))
            pins = (-2, ends) if joined == stretch.start > -np.inf else None
            for j, path in enumerate(given.draw([stretch.all[choice] for choice in choices], rng, pins)):
                paths[j, asked], ends[j] = path[:-2], path[-1]
            joined = end
        return paths

    def trust(self) -> Floats:
        """For each fix, the mean over the histories of the trust in the part that it took."""
        found = np.empty(len(self.model))
        for stretch, part, asked in self._share_out(self.model.errors.stated.time):
            rows = asked - stretch.rows.start
            trusts = [part.parts.trust[rows, each.parts[rows]] for each in stretch.histories]
            found[asked] = np.mean(trusts, axis=0)
        return found

    def leaps(self) -> list[float]:
        """Times at which the fixes could be followed only by a leap."""
        found = (each for each in self.stretches if len(each.histories[0].leaps[0]))
        return [
            float(t) for each in found for t in self._part(each.rows).knots[each.histories[0].leaps[0] + 1]
        ]

    def forecasts(self, values: Floats) -> tuple[Points, Floats]:
        """Each fix's residual under one history, and its log density under the mixture filter."""
        residuals, densities = np.empty(len(self.model), complex), np.empty(len(self.model))
        for stretch, part, asked in self._share_out(self.model.errors.stated.time):
            rows = asked - stretch.rows.start
            residuals[asked] = Given(part, part.knots).residuals(stretch.histories[-1])[rows]
            (law,) = part.laws(values[None], exact=True)
            densities[asked] = part.filter(part.course(exact=True), law).log_densities[rows]
        return residuals, densities

    @cached_property
    def _visits(self) -> Floats:
        time = self.model.knots[:: min(_VISIT_SPACING, -(-len(self.model.knots) // 500))]
        found = np.empty((5, len(time)))
        for stretch, part, asked in self._share_out(time):
            lasts = stretch.histories[self.effort.kept - 1 :: self.effort.kept][:_HISTORIES_FOR_VISITS]
            found[:, asked] = places.places_of(Given(part, time[asked]).smooth(lasts))
        when, _, phase = self._when(time)
        # The animal is not seen to dwell anywhere in a long silence.
        return places.visit_table(found, when, np.gradient(when).clip(max=20 * _VISIT_SPACING), phase)

    def _when(self, time: Floats) -> tuple[Floats, Floats, Points]:
        """Each time and the silence around it, in usual intervals, and its time of day."""
        model = self.model
        return time / model.interval, model.silence(time), np.exp(2j * np.pi * time / 24) * model.in_hours

    def _part(self, rows: slice) -> AdaptiveModel:
        return self.model if rows == slice(0, len(self.model)) else self.model.take(rows)

    def _share_out(self, time: Floats) -> Iterator[tuple[Stretch, AdaptiveModel, Integers]]:
        """Each stretch that answers for some of the times, with its model and the indices of those times."""
        owner = np.searchsorted([stretch.start for stretch in self.stretches], time, side="right") - 1
        order = np.argsort(owner, kind="stable")
        shares = np.split(order, np.searchsorted(owner[order], range(1, len(self.stretches))))
        for stretch, asked in zip(self.stretches, shares, strict=True):
            if len(asked):
                yield stretch, self._part(stretch.rows), asked
