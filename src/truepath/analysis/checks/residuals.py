"""One-step-ahead residuals: how far each fix falls from its forecast, in the forecast's own SDs.

If the model is right they are independent and standard normal. Tails that are too heavy bend the Q-Q plot,
and movement that the model misses shows as autocorrelation.
"""

import numpy as np
from scipy.special import betaincinv, ndtri

from truepath.arrays import Columns, Floats
from truepath.inference.fits.base import TrackFit
from truepath.quantiles import Z_95

_MOST_QUANTILES, _MOST_LAGS = 200, 24


def residual_columns(fit: TrackFit) -> Columns:
    """A row for each fix that has a forecast. A track on a line has only `east`."""
    residual, log_density = fit.forecasts()
    known = np.isfinite(residual)
    residual = (residual / fit.track.turn)[known]
    axes = {"east": residual.real, "north": residual.imag} if fit.track.axes == 2 else {"east": residual.real}
    return {"time": fit.track.stamps[known], **axes, "log_density": log_density[known]}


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
