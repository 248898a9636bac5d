"""How often an animal has crossed its range, and whether it has one.

What matters to a range is the autocorrelation at long lags. So the `ou` model is fitted to a few dozen
positions that are spread over the track, with all faster movement taken for its error. Its likelihood on a
grid of timescales gives the variance of the range's centre, the effective number of fixes and the area's
interval.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtr

from truepath.analysis.ranges.density import covariance_of, inverse, transformed
from truepath.arrays import Floats, Integers, Points
from truepath.inference.centred import state_space
from truepath.models import MODELS
from truepath.tracks.clock import Clock
from truepath.tracks.measurements import Measurements, typical

# No interval between fixes counts for more than this share of the track, unless the usual one does.
_LONGEST_INTERVAL = 1 / 40
# Positions to fit. Where they are too far apart to show the timescale, the next number is tried.
_POSITIONS = (60, 240, 1000)
# The grid runs from this many crossings of the range to this many for each position.
_FEWEST_CROSSINGS, _MOST_CROSSINGS_EACH, _TIMESCALES = 0.3, 4.0, 30
# Shares of the variance that are faster movement, and their prior chances.
_FAST_SHARES = np.array([1e-4, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8])
_FAST_PRIOR = np.array([7, 1, 1, 1, 1, 1, 1, 1]) / 14
# The variance grows without bound as the crossings N fall, so its posterior mean is far too large. It is
# weighted by a power of 1 / (1 + 3/N). A slight one serves a forecast, and the upper end of an interval.
_PENALTY_CROSSINGS, _SLIGHT_PENALTY = 3.0, 2.0
# The power that leaves it unbiased for an OU process with N of 5 or more, by simulation. It is halved with
# this few positions, since fewer show less of a long timescale.
_FULL_PENALTY, _HALF_PENALTY_POSITIONS = 10.0, 30
# The prior chance that a window's timescale is that of the whole track.
_AS_THE_WHOLE = 0.8
# A resident crosses its range this often or more. The fixes must favour a wanderer by these odds.
_RESIDENT_CROSSINGS, _WANDERER_ODDS = 5.0, 100.0
# A range has shifted if the fixes before and after a date overlap by less than this (Bhattacharyya's
# coefficient), and if on one side, which holds at least this share of the time, it is worth this many fixes.
_SHIFTED_OVERLAP, _SHORTEST_SIDE, _SETTLED_FIXES = 0.15, 0.15, 8.0
_GOLDEN_RATIO = (1 + 5**0.5) / 2


class Series(NamedTuple):
    """Positions in time order, each with the share of time that it stands for."""

    time: Floats
    points: Points
    weights: Floats

    def take(self, rows: Integers | slice) -> Series:
        return Series(self.time[rows], self.points[rows], self.weights[rows] / self.weights[rows].sum())

    def thinned(self, count: int) -> Series:
        rows, weights = evenly(self.weights, count)
        return Series(self.time[rows], self.points[rows], weights)


def time_weights(time: Floats) -> Floats:
    """Each time's share of the track: half the interval on either side, but not a long gap."""
    intervals = np.diff(time)
    intervals = np.minimum(intervals, max(_LONGEST_INTERVAL * intervals.sum(), typical(intervals)))
    weights = np.append(intervals[0], intervals) + np.append(intervals, intervals[-1])
    return np.asarray(weights / weights.sum())


def evenly(weights: Floats, count: int) -> tuple[Integers, Floats]:
    """At most `count` rows, by stratified sampling, and their new weights."""
    if len(weights) <= count:
        return np.arange(len(weights)), weights
    # An even stride could keep step with the days, and pick only nights.
    strata = np.arange(count)
    places = (strata + (0.5 + strata * _GOLDEN_RATIO) % 1) / count
    rows, copies = np.unique(np.searchsorted(weights.cumsum()[:-1], places), return_counts=True)
    return rows, copies / count


@dataclass(frozen=True, eq=False)
class Residence:
    """A posterior over timescales (rows) and shares of faster movement (columns)."""

    series: Series  # as fitted: thinned, and made round
    rounding: Floats  # (2, 2): the shear that makes the animal's steps alike in all directions
    timescales: Floats
    log_likelihood: Floats
    variances: Floats  # the best variance of position on each axis
    whole: Residence | None = None  # of the track that this is a window of

    @classmethod
    def of(cls, series: Series, whole: Residence | None = None) -> Self:
        for count in _POSITIONS:
            found = cls._fitted(series.thinned(count))
            if count >= len(series.time) or found.effective_fixes < count / 3:
                break
        return replace(found, whole=whole)

    @classmethod
    def _fitted(cls, series: Series) -> Self:
        steps = np.diff(series.points)
        steps = np.array([steps.real, steps.imag])
        # Two more steps in no particular direction keep a few fixes in a line from making the shear extreme.
        spread = steps @ steps.T + np.mean(steps**2) * np.eye(2)
        rounding = inverse(np.linalg.cholesky(spread / math.sqrt(np.linalg.det(spread))))
        series = series._replace(points=transformed(rounding, series.points))
        crossings = np.geomspace(_FEWEST_CROSSINGS, _MOST_CROSSINGS_EACH * len(series.time), _TIMESCALES)
        timescales = np.ptp(series.time) / crossings
        return cls(series, rounding, timescales, *_likelihood(series.time, series.points, timescales))

    @cached_property
    def unseen_share(self) -> float:
        """The share of the range's variance that the fixes miss, since their own mean takes it up."""
        return float(np.vdot(self._unbiased, self._correlation(1)))

    @property
    def expected_unseen_share(self) -> float:
        """The same for a forecast, which must allow for its being much larger."""
        return float(np.vdot(self._posterior(_SLIGHT_PENALTY), self._correlation(1)))

    @cached_property
    def effective_fixes(self) -> float:
        """How many independent fixes would tell as much: about the duration over the timescale."""
        counts = 1 / self._correlation(2).ravel() - 0.5
        order = np.argsort(counts)
        chances = self._unbiased.ravel()[order]
        return max(float(np.interp(0.5, chances.cumsum() - chances / 2, counts[order])), 1.0)

    def area_factors(self, shape_variance: float) -> Floats:
        """The ends of the area's 95% interval, over its estimate. The shape adds variance to its log."""
        _, points, weights = self.series
        estimate = np.trace(covariance_of(points, weights)) / 2 / (1 - self.unseen_share)
        centres = np.log(self.variances / estimate).ravel()
        sd = math.sqrt(1 / (len(points) - 1) + shape_variance)
        logs = np.linspace(centres.min() - 3 * sd, centres.max() + 3 * sd, 150)
        below = ndtr((logs[:, None] - centres) / sd)
        low = np.interp(0.025, below @ self._posterior().ravel(), logs)
        high = np.interp(0.975, below @ self._posterior(_SLIGHT_PENALTY).ravel(), logs)
        return np.exp([min(low, -sd), max(high, sd)])

    @cached_property
    def wanders(self) -> bool:
        """Whether a random walk is far likelier than any resident, by a likelihood ratio."""
        if self.effective_fixes >= _RESIDENT_CROSSINGS or (self.whole and not self.whole.wanders):
            return False
        time, points, _ = self.series
        evidence = _likelihood(time, transformed(inverse(self.rounding), points), self.timescales)[0].max(
            axis=1
        )
        resident = evidence[np.ptp(time) / self.timescales >= _RESIDENT_CROSSINGS]
        return bool(evidence[0] - resident.max() > math.log(_WANDERER_ODDS))

    @cached_property
    def _unbiased(self) -> Floats:
        count = min(len(self.series.time), _POSITIONS[0])
        return self._posterior(_FULL_PENALTY * count / (count + _HALF_PENALTY_POSITIONS))

    def _posterior(self, penalty: float = 0.0) -> Floats:
        prior = (1 + _PENALTY_CROSSINGS * self.timescales / np.ptp(self.series.time)) ** -penalty / len(
            self.timescales
        )
        if self.whole:
            prior = (1 - _AS_THE_WHOLE) * prior + _AS_THE_WHOLE * self.whole._chances_of(self.timescales)
        posterior = np.exp(self.log_likelihood - self.log_likelihood.max()) * np.outer(prior, _FAST_PRIOR)
        return np.asarray(posterior / posterior.sum())

    def _chances_of(self, timescales: Floats) -> Floats:
        """The posterior chance of each of these. That of timescales far outside their span is left out."""
        distances = np.abs(np.log(self.timescales[:, None] / timescales))
        chances = self._posterior().sum(axis=1) * (distances.min(axis=1) < 1)
        return np.asarray(np.bincount(distances.argmin(axis=1), chances, len(timescales)), float)

    def _correlation(self, power: int) -> Floats:
        """The mean over all pairs of positions of their correlation, raised to a power."""
        time, _, weights = self.series
        decays = power * (time - time[0]) / self.timescales[:, None]
        earlier = np.exp(np.logaddexp.accumulate(np.log(weights) + decays, axis=1) - decays) - weights
        return np.asarray(weights @ weights + np.outer(2 * earlier @ weights, (1 - _FAST_SHARES) ** power))


def _likelihood(time: Floats, points: Points, timescales: Floats) -> tuple[Floats, Floats]:
    """On the grid, with the centre and the variance integrated out. Also gives the best variances."""
    space = state_space(MODELS["ou"], Measurements.of_unknown_error(time, points))
    timescale, fast = np.meshgrid(timescales, _FAST_SHARES, indexing="ij")
    values = np.column_stack([timescale.ravel(), np.sqrt(1 - fast.ravel()), np.sqrt(fast.ravel())])
    log_determinant, squares, count = (each.reshape(fast.shape) for each in space.innovations(values))
    return -0.5 * (log_determinant + count * np.log(squares)), squares / count


def doubt_about_residence(series: Series, residence: Residence, clock: Clock) -> str:
    """A sentence if these positions are not those of one settled range, and otherwise nothing."""
    if (split := _sharpest_split(series)) is not None:
        sides = series.take(slice(split)), series.take(slice(split, None))
        before, after = (Residence.of(side).effective_fixes >= _SETTLED_FIXES for side in sides)
        if before or after:
            change = "shifted its range" if before and after else "left its range" if before else "settled"
            return (
                f"The animal {change} {clock.describe(series.time[split])}, so one area describes neither "
                "the time before nor the time after. Cut the track there, or give a window."
            )
    if residence.wanders:
        first, last = (clock.describe(time) for time in series.time[[0, -1]])
        return (
            f"The animal is not resident: between its fixes {first} and {last} it keeps moving on, with no "
            "sign of a limit. The area says only where it may go next, and is not that of a range."
        )
    return ""


def _sharpest_split(series: Series) -> int | None:
    """The change point of a Gaussian's mean and covariance, if the two Gaussians barely overlap."""
    _, points, weights = series
    shares, counts = weights.cumsum(), np.arange(1, len(weights) + 1)
    enough = np.minimum(counts, len(weights) - counts) >= _SETTLED_FIXES
    splits = np.flatnonzero((np.abs(shares - 0.5) < 0.5 - _SHORTEST_SIDE) & enough)
    if not len(splits):
        return None
    places = np.column_stack([points.real, points.imag])
    sums = (weights[:, None] * places).cumsum(axis=0)
    squares = (weights[:, None, None] * places[:, None] * places[..., None]).cumsum(axis=0)
    shares, sums, squares = (
        np.array([each[splits], each[-1] - each[splits]]) for each in (shares, sums, squares)
    )
    means = sums / shares[..., None]
    covariances = squares / shares[..., None, None] - means[..., None] * means[..., None, :]
    covariances += 1e-9 * np.mean(places**2) * np.eye(2)
    sizes = np.linalg.slogdet(covariances)[1]
    best = (shares * sizes).sum(axis=0).argmin()
    apart, shared = means[0, best] - means[1, best], covariances[:, best].mean(axis=0)
    distance = (
        apart @ np.linalg.solve(shared, apart) / 8
        + (np.linalg.slogdet(shared)[1] - sizes[:, best].mean()) / 2
    )
    return int(splits[best]) + 1 if math.exp(-distance) < _SHIFTED_OVERLAP else None
