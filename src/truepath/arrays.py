"""Short names for array types."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

# A point or a displacement in the plane is a complex number: east + i·north.
Points = NDArray[np.complex128]
# Points along the last axis, which on a line are real.
Paths = NDArray[np.inexact[Any]]

Columns = dict[str, NDArray[Any]]
