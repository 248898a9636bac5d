"""A posterior predictive check: do tracks simulated from the fit step and turn as the real fixes do?

Each replicate has the real fixes' times and errors, so both sides are raw fixes and compare like with like.
"""

from itertools import islice

import numpy as np

from truepath.analysis.metrics.geometry import step_lengths, turning_angles
from truepath.analysis.metrics.grid import Grid
from truepath.arrays import Columns, Flags, Floats, Points
from truepath.inference.fits.base import TrackFit

_SHARES = np.array([1, 2.5, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 97.5, 99]) / 100
_TURN_EDGES = np.linspace(0, 180, 10)
# As many replicates as make up this many fixes, within these bounds. The range of 39 is a 95% interval.
_FIXES_IN_ALL, _REPLICATES = 80_000, (39, 199)


def steps_and_turns(fit: TrackFit, rng: np.random.Generator) -> tuple[Columns, Columns]:
    """Quantiles of step length, and the share of turns of each size, beside their range in replicates."""
    track = fit.track
    counted = Grid.at(track, track.time).counted
    count = int(np.clip(_FIXES_IN_ALL // len(track.time), *_REPLICATES))
    steps, turns = _profile(track.position, counted)
    replicates = (_profile(fixes, counted) for fixes in islice(fit.replicates(rng), count))
    their_steps, their_turns = zip(*replicates, strict=True)
    return (
        {"at": _SHARES, **_beside(steps, np.array(their_steps))},
        {"at": (_TURN_EDGES[1:] + _TURN_EDGES[:-1]) / 2, **_beside(turns, np.array(their_turns))},
    )


def _profile(fixes: Points, counted: Flags) -> tuple[Floats, Floats]:
    steps = step_lengths(fixes)[counted]
    turns = np.abs(np.degrees(turning_angles(fixes)[counted[1:] & counted[:-1]]))
    counts = np.histogram(turns[np.isfinite(turns)], _TURN_EDGES)[0]
    quantiles = np.quantile(steps, _SHARES) if len(steps) else np.full(len(_SHARES), np.nan)
    return quantiles, counts / max(int(counts.sum()), 1)


def _beside(observed: Floats, replicated: Floats) -> Columns:
    low, middle, high = np.quantile(replicated, [0.025, 0.5, 0.975], axis=0, method="weibull")
    return {"observed": observed, "expected": middle, "low": low, "high": high}
