"""What became of each row of input: whether the fit saw it, how far it lies from the path, and its weight."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from truepath.arrays import Columns
from truepath.inference.fits.base import TrackFit
from truepath.reading import Reading
from truepath.tracks.selection import KEPT, REASONS

_REASONS = (*REASONS, "the animal was not fitted")


def fate_columns(fit: TrackFit) -> Columns:
    """A row for each of the animal's fixes, those left out too."""
    track = fit.track
    kept = track.left_out == KEPT
    residual, weight = np.full((2, len(kept)), np.nan)
    residual[kept] = np.abs(track.position - fit.locate(track.time).position)
    weight[kept] = fit.weights()
    return {"left_out": track.left_out.astype(np.int8), "residual": residual, "weight": weight}


def fate_table(reading: Reading, fates: Mapping[str, Columns]) -> pd.DataFrame:
    """Every row that was read, in the order of the files, with the fates of the animals that were fitted."""
    rows = reading.rows
    places = rows.index.get_indexer(reading.fixes.index)
    left_out = np.full(len(rows), KEPT)
    left_out[places] = len(_REASONS) - 1
    residual, weight = np.full((2, len(rows)), np.nan)
    own = reading.fixes.groupby("id", observed=True).indices
    for name, fate in fates.items():
        here = places[own[name]]
        left_out[here], residual[here], weight[here] = fate["left_out"], fate["residual"], fate["weight"]
    seen = left_out == KEPT
    ours = pd.Series(_REASONS).take(left_out).set_axis(rows.index)
    reason = rows["reason"].astype("str").where(seen, ours)
    return rows.assign(used=rows["used"] & seen, reason=reason, residual=residual, weight=weight)
