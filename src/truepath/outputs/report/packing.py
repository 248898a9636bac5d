"""Arrays as short text for the page, where unpack.js reads them.

Values are rounded to a power of two, which leaves their last bytes zero. Sorted by their place in the
number, the bytes then compress to a fraction.
"""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

Packed = dict[str, str]


def pack(values: NDArray[Any], step: float | None = None) -> Packed:
    """To the nearest `step` or finer, and by default to three figures."""
    numbers = np.asarray(values, float)
    if step is None:
        fraction, power = np.frexp(numbers)
        numbers = np.ldexp(np.round(fraction * 1024) / 1024, power)
    elif step > 0:
        step = 2 ** np.floor(np.log2(step))
        numbers = np.round(numbers / step) * step
    by_place = numbers.astype("<f8").view(np.uint8).reshape(-1, 8).T
    return {"packed": base64.b64encode(zlib.compress(by_place.tobytes(), 4)).decode()}


def pack_times(stamps: NDArray[Any]) -> Packed:
    """Dates become milliseconds since 1970, as in JavaScript."""
    return pack(stamps.astype("M8[ms]").view(np.int64) if stamps.dtype.kind == "M" else stamps, step=0)
