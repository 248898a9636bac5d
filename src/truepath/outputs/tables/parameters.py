"""Estimates with their intervals, and their profiles."""

from collections.abc import Iterable

import pandas as pd

from truepath.arrays import Floats
from truepath.defaults import Intervals
from truepath.inference.fits.base import Estimate, TrackFit


def parameter_table(fits: Iterable[TrackFit], intervals: Intervals = "auto") -> pd.DataFrame:
    rows = [(fit.track.id, *row) for fit in fits for row in fit.estimates(intervals)]
    return pd.DataFrame(rows, columns=["id", *Estimate._fields])


def profile_table(fit: TrackFit, parameter: str, grid: Floats | None) -> pd.DataFrame:
    values, heights, low, high = fit.profile(parameter, grid)
    columns = {"value": values, "log_likelihood": heights, "drop": fit.log_likelihood - heights}
    return pd.DataFrame({"id": fit.track.id, "parameter": parameter, **columns, "low": low, "high": high})
