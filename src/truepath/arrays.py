"""Short names for array types."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

# A point or a displacement in the plane is a complex number: east + i·north.
Points = NDArray[np.complex128]
