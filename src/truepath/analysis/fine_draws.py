"""The draws that trips, stays and areas share: fixed to the Earth, and finer than the fixes."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from truepath.analysis.geometry import position_doubt
from truepath.analysis.measures import draw_batches
from truepath.analysis.resolution import mostly_unseen, usual_interval
from truepath.arrays import Floats, Integers
from truepath.earth.space import Lift
from truepath.inference.fits.base import TrackFit
from truepath.tracks.measurements import nearest
from truepath.tracks.paths import Grid

# The range of so many holds one more 96% of the time.
DRAWS = 48
# Each usual interval is cut into up to this many steps, while the path stays within so many points.
_MOST_CUTS, _PLENTY_OF_POINTS = 4, 4000
# With no more points than this over all the draws, they are kept for the next question.
_POINTS_KEPT = 3_000_000


class Batch(NamedTuple):
    first: int  # the number of its first draw
    places: Floats  # (draws, times, 3), as in earth/space.py
    travelled: Floats  # (draws, `FineDraws.measured`): the distance so far


class FineDraws:
    """Yields the same batches each time that it is walked."""

    def __init__(self, fit: TrackFit, resolution: float, seed: int) -> None:
        self.fit, self.track, self.seed = fit, fit.track, seed
        track = fit.track
        self.usual = usual_interval(track.time, track.segments, track.clock)
        self.resolution = self.usual if mostly_unseen(track, resolution, self.usual) else resolution
        measured = Grid.even(track, self.resolution)
        self.grid = self._finer(np.union1d(measured.time, track.time))
        # The rows between which distance is measured, and whether each such step lies outside the gaps.
        self.measured: Integers = np.searchsorted(self.grid.time, measured.time)
        self._counted = measured.counted

    def __iter__(self) -> Iterator[Batch]:
        kept = DRAWS * len(self.grid.time) <= _POINTS_KEPT
        return iter(self._kept) if kept else self._batches()

    @cached_property
    def hours(self) -> Floats:
        """How long each time stands for."""
        return self.grid.hours

    @cached_property
    def few(self) -> Floats:
        """The places of a few draws, from which defaults are taken."""
        return next(iter(self)).places[:4]

    @cached_property
    def doubt(self) -> Floats:
        """About the position, at each time."""
        return np.asarray(np.linalg.norm(position_doubt(next(iter(self)).places[:16]), axis=-1))

    def generator(self) -> np.random.Generator:
        """Apart from the one that draws the paths."""
        return self.track.generator(self.seed).spawn(1)[0]

    @cached_property
    def _kept(self) -> list[Batch]:
        return list(self._batches())

    def _batches(self) -> Iterator[Batch]:
        time, done, lift = self.grid.time, 0, None
        at_once = max(_POINTS_KEPT, 4 * (len(time) + len(self.track.time)))
        for paths in draw_batches(self.fit, time, DRAWS, self.seed, at_once):
            lift = lift or Lift(self.track.frame, time, paths.points.mean(axis=0))
            steps = self.fit.step_lengths(paths, self.measured) * self._counted
            yield Batch(done, lift(paths.points), np.pad(steps.cumsum(axis=1), [(0, 0), (1, 0)]))
            done += len(paths)

    def _finer(self, time: Floats) -> Grid:
        """With more times where these are far apart, since a visit or a trip can fall between two fixes."""
        first, last = self.track.segments
        cuts = np.clip(_PLENTY_OF_POINTS * self.usual // max((last - first).sum(), self.usual), 1, _MOST_CUTS)
        ticks = Grid.even(self.track, self.usual / cuts).time
        new = np.abs(time[nearest(time, ticks)] - ticks) > self.usual / cuts / 2
        return Grid.at(self.track, np.union1d(time, ticks[new]))
