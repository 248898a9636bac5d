"""Model checks: what was observed, beside the range that a right model would give.

One-step-ahead residuals are how far each fix falls from its forecast, in the forecast's own SDs. If the model
is right they are independent and standard normal. Tails that are too heavy bend the Q-Q plot, and movement
that the model misses shows as autocorrelation.

The posterior predictive check asks whether simulated tracks step, turn and spread as the real fixes do.
Each has the real fixes' times and errors, so both sides are raw fixes.
"""

from itertools import islice
from typing import NamedTuple, Self

import numpy as np
lazy from scipy.special import betaincinv, ndtri

from truepath.analysis.measures import interval
from truepath.arrays import Columns, Flags, Floats, Integers, Points
from truepath.inference.fits.base import TrackFit
from truepath.quantiles import Z_95
from truepath.tracks import Track
from truepath.tracks.measurements import nearest
from truepath.tracks.paths import Grid


def check_columns(fit: TrackFit, seed: int = 0) -> Columns:
    """The columns are check, at, observed, expected, low and high. What `at` holds depends on the check:

    - quantiles: the normal quantile, for the residuals' Q-Q plot
    - autocorrelation: the lag between residuals, in fixes
    - steps: the share of steps that are shorter than this one
    - turns: the middle of a 20° class of turning angle, left or right
    - variogram: the lag in time
    """
    residuals = by_axis(_on_axes(fit.track, fit.residuals()))
    checks = {"quantiles": quantiles(residuals), "autocorrelation": autocorrelation(residuals)}
    checks |= predictive_checks(fit, fit.track.generator(seed))
    names = np.repeat(list(checks), [len(part["at"]) for part in checks.values()])
    joined = {name: np.concatenate([part[name] for part in checks.values()]) for name in checks["steps"]}
    return {"check": names, **joined}


_MOST_QUANTILES, _MOST_LAGS = 200, 24


def residual_columns(fit: TrackFit) -> Columns:
    """A row for each fix that has a forecast. A track on a line has only `east`."""
    residual, log_density = fit.forecasts()
    known = np.isfinite(residual)
    return {
        "time": fit.track.stamps[known],
        **_on_axes(fit.track, residual),
        "log_density": log_density[known],
    }


def _on_axes(track: Track, residual: Points) -> Columns:
    residual = (residual / track.turn)[np.isfinite(residual)]
    return {"east": residual.real, "north": residual.imag} if track.axes == 2 else {"east": residual.real}


def by_axis(residuals: Columns) -> Floats:
    return np.array([residuals[axis] for axis in ("east", "north") if axis in residuals])


def quantiles(residuals: Floats) -> Columns:
    """The Q-Q plot of both axes together, with the range that holds each point 95 times in 100."""
    ordered, size = np.sort(residuals, axis=None), residuals.size
    # Ranks that are even on the plot's own scale, so that a long track keeps its tails.
    every = ndtri((np.arange(size) + 0.5) / size)
    kept = np.arange(size)
    if size > _MOST_QUANTILES:
        kept = np.unique(np.searchsorted(every, np.linspace(every[0], every[-1], _MOST_QUANTILES)))
    low, high = (ndtri(betaincinv(kept + 1, size - kept, level)) for level in (0.025, 0.975))
    return {"at": every[kept], "observed": ordered[kept], "expected": every[kept], "low": low, "high": high}


def autocorrelation(residuals: Floats) -> Columns:
    """By the lag in fixes, over both axes, with the range that holds each 95 times in 100."""
    axes, size = residuals.shape
    lags = np.arange(1, min(_MOST_LAGS, size // 2) + 1)
    products = np.array([np.vdot(residuals[:, lag:], residuals[:, :-lag]) for lag in lags])
    reach = Z_95 * np.sqrt((size - lags) / axes) / size
    total = float(np.vdot(residuals, residuals)) or 1.0
    return {"at": lags, "observed": products / total, "expected": 0 * reach, "low": -reach, "high": reach}


_SHARES = np.array([1, 2.5, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 97.5, 99]) / 100
_TURN_EDGES = np.linspace(0, 180, 10)
_INNER_EDGES = -np.cos(np.radians(_TURN_EDGES[1:-1]))  # as minus their cosines
# A short track gets as many replicates as make up this many fixes, up to a limit.
_FIXES_IN_ALL, _MOST_REPLICATES = 80_000, 199
# The roots of a long track's statistics are close to normal. Student's interval from so few replicates is
# then about as steady as the range of 39.
_LONG, _FEW_REPLICATES = 1600, 24
# The variogram's lags, which reach to half the track, and the most pairs of fixes at each.
_LAGS, _PAIRS_A_LAG = 30, 400


def predictive_checks(fit: TrackFit, rng: np.random.Generator) -> dict[str, Columns]:
    """Quantiles of step length, the share of turns of each size, and the variogram, beside replicates'."""
    track = fit.track
    counted, pairs = Grid.at(track, track.time).counted, _Pairs.of(track.time)

    def statistics(fixes: Points) -> tuple[Floats, ...]:
        return *_profile(fixes, counted), pairs.mean(
            np.abs(fixes[pairs.second] - fixes[pairs.first]) ** 2
        ) / (2 * track.axes)

    size = len(track.time)
    count = _FEW_REPLICATES if size > _LONG else min(_FIXES_IN_ALL // size, _MOST_REPLICATES)
    replicated = zip(*map(statistics, islice(fit.replicates(rng), count)), strict=True)
    lags = pairs.mean(track.time[pairs.second] - track.time[pairs.first])
    places = {"steps": _SHARES, "turns": (_TURN_EDGES[1:] + _TURN_EDGES[:-1]) / 2, "variogram": lags}
    return {
        name: {"at": at, **_beside(observed, np.array(theirs))}
        for (name, at), observed, theirs in zip(
            places.items(), statistics(track.position), replicated, strict=True
        )
    }


class _Pairs(NamedTuple):
    """Pairs of fixes, in classes by the time between them."""

    first: Integers
    second: Integers
    lag_class: Integers

    @classmethod
    def of(cls, time: Floats) -> Self:
        edges = np.linspace(0, 1, _LAGS + 1) ** 1.5 * np.ptp(time) / 2
        first = np.unique(np.linspace(0, len(time) - 1, _PAIRS_A_LAG).astype(int))
        second = nearest(time, time[first, None] + (edges[1:] + edges[:-1]) / 2)
        lags = time[second] - time[first, None]
        rows, classes = np.nonzero((lags > edges[:-1]) & (lags <= edges[1:]))
        return cls(first[rows], second[rows, classes], np.unique(classes, return_inverse=True)[1])

    def mean(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.lag_class, values) / np.bincount(self.lag_class))


def _profile(fixes: Points, counted: Flags) -> tuple[Floats, Floats]:
    moves = np.diff(fixes)
    lengths = np.abs(moves)
    steps, both = lengths[counted], lengths[1:] * lengths[:-1]
    known = counted[1:] & counted[:-1] & (both > 0)
    cosines = (moves[1:] * moves[:-1].conj()).real[known] / both[known]
    # For each of many short replicates, np.histogram and np.quantile would spend longer on their checks.
    counts = np.diff(np.concatenate([[0], np.searchsorted(np.sort(-cosines), _INNER_EDGES), [len(cosines)]]))
    quantiles = np.full(len(_SHARES), np.nan)
    if len(steps):
        quantiles = np.interp(_SHARES * (len(steps) - 1), np.arange(len(steps)), np.sort(steps))
    return quantiles, counts / max(int(counts.sum()), 1)


def _beside(observed: Floats, replicated: Floats) -> Columns:
    low, middle, high = np.quantile(replicated, [0.025, 0.5, 0.975], axis=0, method="weibull")
    if len(replicated) == _FEW_REPLICATES:
        _, low, high = interval(replicated)
    return {"observed": observed, "expected": middle, "low": low, "high": high}
