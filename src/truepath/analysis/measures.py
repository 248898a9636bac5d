"""From a measure of paths to an estimate and a 95% interval.

A measure is a function from `Paths` to an array with a row for each draw. If the model is right, the true
path is one more draw, so each interval is a prediction interval for one more value of the measure.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
lazy from scipy.special import stdtrit

from truepath.arrays import Floats
from truepath.errors import InputError
from truepath.inference.fits.base import TrackFit
from truepath.limits import MAX_METRIC_DRAWS
from truepath.threads import in_threads
from truepath.tracks.paths import Paths

# Enough that the bound seldom touches the interval of normal draws, however few.
_BEYOND_LEAST = 15


class Interval(NamedTuple):
    estimate: Floats  # the mean of the draws, so that daily distances add up to the whole
    low: Floats
    high: Floats

    def columns(self, name: str) -> dict[str, Floats]:
        return {name: self.estimate, f"{name}_low": self.low, f"{name}_high": self.high}

    def about(self, estimate: Floats) -> Interval:
        """With another estimate, and widened to hold it."""
        return Interval(estimate, np.minimum(self.low, estimate), np.maximum(self.high, estimate))


class Ranks:
    """Intervals from order statistics, which hold for values of any law: signed, whole or mostly zero.

    A draw whose value is NaN is left out. With fewer than 39 others, the interval is their range.
    """

    FEWEST_DRAWS = 39

    def __init__(self) -> None:
        self._batches: list[Floats] = []

    def add(self, values: Floats) -> None:
        self._batches.append(np.array(values, float))

    def interval(self) -> Interval:
        ordered = np.sort(np.concatenate(self._batches), axis=0)
        count = np.count_nonzero(~np.isnan(ordered), axis=0, keepdims=True)
        beyond = np.maximum((count + 1) // 40 - 1, 0)
        low, high = (np.take_along_axis(ordered, rank, 0)[0] for rank in (beyond, count - 1 - beyond))
        with np.errstate(invalid="ignore"):
            mean = np.nansum(ordered, axis=0) / count[0]
        # A few large draws among zeros can put the mean past the upper end.
        return Interval(mean, low, high).about(mean)


class Moments:
    """Intervals for lengths and speeds, from few draws, in memory that does not grow with their number.

    Such values are skewed, but their square roots are close to normal, even for a step that is all noise. So
    this is Student's prediction interval for the roots, squared. A few far larger draws would widen it on
    both sides, so it reaches only a little below the least of them.
    """

    FEWEST_DRAWS = 10

    def __init__(self) -> None:
        self.count = 0

    def add(self, values: Floats) -> None:
        roots = np.sqrt(values)
        if not self.count:
            # Sums about the first draw keep their precision when the draws barely differ.
            self._origin = np.array(roots[0])
            self._sum, self._squares = np.zeros_like(self._origin), np.zeros_like(self._origin)
            self._least = np.zeros_like(self._origin)
        roots -= self._origin
        self._least = np.minimum(self._least, roots.min(axis=0))
        self._sum += roots.sum(axis=0)
        self._squares += np.einsum("i...,i...->...", roots, roots)
        self.count += len(values)

    def interval(self) -> Interval:
        count, offset = self.count, self._sum / self.count
        centre, variance = self._origin + offset, np.maximum(self._squares / count - offset**2, 0.0)
        reach = stdtrit(count - 1, 0.975) * math.sqrt((count + 1) / (count - 1)) * np.sqrt(variance)
        below = np.minimum(reach, (1 + _BEYOND_LEAST / count) * (offset - self._least))
        return Interval(centre**2 + variance, np.maximum(centre - below, 0.0) ** 2, (centre + reach) ** 2)


class Measure(NamedTuple):
    function: Callable[[Paths], Floats]
    summary: type[Ranks | Moments] = Ranks


def estimate(batches: Iterable[Paths], *measures: Measure) -> list[Interval]:
    """Each measure's estimate and interval, all from the same draws. Measures may run side by side."""
    summaries = [measure.summary() for measure in measures]
    for paths in batches:
        in_threads(partial(_add, paths), zip(measures, summaries, strict=True))
        del paths  # before the next are drawn
    return [summary.interval() for summary in summaries]


def _add(paths: Paths, task: tuple[Measure, Ranks | Moments]) -> None:
    measure, summary = task
    summary.add(measure.function(paths))


def draw_batches(
    fit: TrackFit, time: Floats, draws: int, seed: int, points_at_once: int = 1_000_000
) -> Iterator[Paths]:
    """Posterior paths, a few at a time, so that memory does not grow with their number."""
    rng = fit.track.generator(seed)
    # A path is drawn at the fixes too, however few times are asked for.
    at_once = max(points_at_once // (len(time) + len(fit.track.time)), 1)
    drawn_at_once = max(at_once // fit.draws_a_pass, 1) * fit.draws_a_pass
    for done in range(0, draws, drawn_at_once):
        paths = fit.paths(time, min(drawn_at_once, draws - done), rng)
        for first in range(0, len(paths), at_once):
            yield paths[first : first + at_once]
        del paths


def check_measure_draws(draws: int, summary: type[Ranks | Moments]) -> None:
    if not summary.FEWEST_DRAWS <= draws <= MAX_METRIC_DRAWS:
        raise InputError(f"This needs {summary.FEWEST_DRAWS} to {MAX_METRIC_DRAWS:,} draws, not {draws:,}.")


def interval(values: Floats) -> Interval:
    """The estimate and 95% interval from two or more draws of a metric, along the first axis."""
    moments = Moments()
    moments.add(values)
    return moments.interval()
