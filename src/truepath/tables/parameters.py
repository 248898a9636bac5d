"""Estimates with their intervals."""

from collections.abc import Iterable

import pandas as pd

from truepath.track_fits.base import Estimate, Intervals, TrackFit


def parameter_table(fits: Iterable[TrackFit], intervals: Intervals = "auto") -> pd.DataFrame:
    rows = [(fit.track.id, *row) for fit in fits for row in fit.estimates(intervals)]
    return pd.DataFrame(rows, columns=["id", *Estimate._fields])
