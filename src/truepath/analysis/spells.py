"""Spells on drawn paths, such as trips, stays and visits, and the list of those that most draws agree on."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from truepath.analysis.fine_draws import DRAWS
from truepath.analysis.measures import Interval, Ranks
from truepath.arrays import Columns, Flags, Floats, Integers
from truepath.kalman.compiling import compiled
from truepath.tracks.clock import Clock
from truepath.tracks.paths import Grid


class Spells(NamedTuple):
    """Runs of a grid's points, in order of draw and then of time. None spans a gap."""

    draw: Integers
    first: Integers
    last: Integers

    @classmethod
    def where(cls, holds: Flags, grid: Grid) -> Self:
        """From (draws, times)."""
        goes_on = np.pad(holds[:, 1:] & holds[:, :-1] & grid.counted, [(0, 0), (1, 1)])
        draw, first = np.nonzero(holds & ~goes_on[:, :-1])
        return cls(draw, first, np.nonzero(holds & ~goes_on[:, 1:])[1])

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: Flags) -> Self:
        return type(self)(*(column[rows] for column in self))

    def after(self, draws: int) -> Self:
        """Those of a batch that follows so many draws."""
        return self._replace(draw=self.draw + draws)

    def seen(self, grid: Grid) -> Flags:
        """(2, spells): whether each began, and ended, while the animal was tracked."""
        counted = np.pad(grid.counted, 1)
        return np.array([counted[self.first], counted[self.last + 1]])

    def times(self, grid: Grid, rng: np.random.Generator) -> Floats:
        """(2, spells): each one's start and end, which may fall anywhere in the step that crosses over."""
        spans = np.pad(np.diff(grid.time) * grid.counted, 1)
        early, late = rng.random((2, len(self.draw))) * [spans[self.first], spans[self.last + 1]]
        return np.array([grid.time[self.first] - early, grid.time[self.last] + late])

    def totals(self, values: Floats | Flags | None = None) -> Floats:
        """Each draw's sum of these values, or its count of spells."""
        return np.bincount(self.draw, values, DRAWS).astype(float)


class Agreed:
    """The spells that at least half of the draws are in at one time, each with its match in those draws."""

    def __init__(self, spells: Spells) -> None:
        edges = np.searchsorted(spells.draw, np.arange(DRAWS + 1))
        self._members = _matched(spells.first, spells.last, edges, np.unique(spells.first))
        self.chance: Floats = np.mean(self._members >= 0, axis=0)

    def __len__(self) -> int:
        return len(self.chance)

    def values(self, values: Floats | Flags) -> Floats:
        """(draws, agreed spells), from a value for each drawn spell. NaN where a draw has no match."""
        return np.append(values, np.nan)[self._members]

    def median(self, values: Floats | Flags) -> Floats:
        return np.asarray(np.nanmedian(self.values(values), axis=0)) if len(self) else np.zeros(0)

    def interval(self, values: Floats) -> Interval:
        """About the median, since a few draws may join this spell to the next."""
        return ranked(self.values(values)).about(self.median(values))

    def timing(self, times: Floats, clock: Clock, names: tuple[str, str]) -> Columns:
        """The start and the end under these names, and `hours`. No spell ends after the next one starts."""
        start, end = map(self.interval, times)
        ordered = np.maximum.accumulate(np.column_stack([start.estimate, end.estimate]).ravel())
        start, end = start.about(ordered[::2]), end.about(ordered[1::2])
        columns: Columns = {}
        for name, each in zip(names, (start, end), strict=True):
            columns |= Interval(*map(clock.stamps, each)).columns(name)
        hours = self.interval(times[1] - times[0]).about(end.estimate - start.estimate)
        return columns | hours.columns("hours")


def ranked(values: Floats) -> Interval:
    """The mean and 95% interval of (draws, n) values."""
    ranks = Ranks()
    ranks.add(values)
    return ranks.interval()


@compiled
def _matched(first: Integers, last: Integers, edges: Integers, moments: Integers) -> Integers:
    """(draws, agreed spells): each draw's spell at the moment when most draws are in it, or −1.

    A later moment belongs to the same spell if most of the draws that are in one at both have not left it.
    """
    draws, count, best = len(edges) - 1, 0, 0
    members, now, cursor = (
        np.full((len(moments) + 1, draws), -1),
        np.empty(draws, np.int64),
        edges[:-1].copy(),
    )
    for moment in moments:
        inside = same = both = 0
        for d in range(draws):
            while cursor[d] < edges[d + 1] and last[cursor[d]] < moment:
                cursor[d] += 1
            now[d] = cursor[d] if cursor[d] < edges[d + 1] and first[cursor[d]] <= moment else -1
            if now[d] >= 0:
                inside += 1
                both += members[count, d] >= 0
                same += members[count, d] == now[d]
        if 2 * inside >= draws:
            if 2 * same <= both:
                count, best = count + 1, 0
            if inside > best:
                best = inside
                for d in range(draws):
                    members[count, d] = now[d]
    return members[1 : count + 1].T.copy()
