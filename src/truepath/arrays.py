"""Short names for array types, and a running median."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]
type Flags = NDArray[np.bool_]

# A point or a displacement in the plane is a complex number: east + i·north.
type Points = NDArray[np.complex128]
# Points along the last axis, which on a line are real.
type Polylines = NDArray[np.inexact[Any]]

type Columns = dict[str, NDArray[Any]]


def running_median(rows: Floats, reach: int = 2) -> Floats:
    """Each row's median over this many neighbours on each side, which as many wild values cannot bend."""
    if rows.shape[1] <= 2 * reach:
        return rows
    medians = np.sort(sliding_window_view(rows, 2 * reach + 1, axis=1))[..., reach]
    return np.pad(medians, [(0, 0), (reach, reach)], "edge")
