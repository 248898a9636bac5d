"""Every check of one fit in one table: what was observed, beside the range that a right model would give."""

import numpy as np

from truepath.analysis.checks.replicates import steps_and_turns
from truepath.analysis.checks.residuals import autocorrelation, by_axis, quantiles, residual_columns
from truepath.arrays import Columns
from truepath.inference.fits.base import TrackFit


def check_columns(fit: TrackFit, seed: int = 0) -> Columns:
    """The columns are check, at, observed, expected, low and high. What `at` holds depends on the check:

    - quantiles: the normal quantile, for the residuals' Q-Q plot
    - autocorrelation: the lag between residuals, in fixes
    - steps: the share of steps that are shorter than this one
    - turns: the middle of a 20° class of turning angle, left or right
    """
    residuals = by_axis(residual_columns(fit))
    checks = {"quantiles": quantiles(residuals), "autocorrelation": autocorrelation(residuals)}
    checks["steps"], checks["turns"] = steps_and_turns(fit, fit.track.generator(seed))
    names = np.repeat(list(checks), [len(part["at"]) for part in checks.values()])
    joined = {name: np.concatenate([part[name] for part in checks.values()]) for name in checks["steps"]}
    return {"check": names, **joined}
