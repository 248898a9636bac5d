"""A drawing as short text for the page, where unpack.js reads it.

The text is two zlib streams in base64: JSON, and the arrays that it points to. Their values are rounded to a
power of two, which leaves the last bytes zero. With the bytes shuffled by their place in the number, as
HDF5 does, they compress to a fraction.
"""

import base64
import json
import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from truepath.arrays import Floats


class Packed(NamedTuple):
    values: Floats
    running: bool = False  # each is a step from the one before
    base: Packed | None = None  # each is an offset from this array's


def stepped(values: NDArray[Any], step: float) -> Packed:
    """To the nearest `step` or finer, for finite values that follow on from one another."""
    step = 2 ** np.floor(np.log2(step))
    return Packed(np.diff(np.round(values / step) * step, prepend=0.0), running=True)


def rounded(values: NDArray[Any], bits: int = 10, base: Packed | None = None) -> Packed:
    """To this many significant bits. Ten are three figures."""
    fraction, power = np.frexp(np.asarray(values, float))
    return Packed(np.ldexp(np.round(fraction * 2**bits), power - bits), base=base)


def times(stamps: NDArray[Any]) -> Packed:
    """Dates become milliseconds since 1970, as in JavaScript."""
    if stamps.dtype.kind != "M":
        return Packed(stamps.astype(float))
    return stepped(stamps.astype("M8[ms]").view(np.int64), 1)


def as_text(drawing: dict[str, Any]) -> str:
    """An array that is used several times is kept once."""
    numbers: dict[bytes, int] = {}

    def plain(part: Any) -> Any:
        if isinstance(part, Packed):
            number = numbers.setdefault(part.values.astype("<f8").tobytes(), len(numbers))
            return {"array": number, "running": part.running, "base": plain(part.base)}
        if isinstance(part, dict):
            return {name: plain(value) for name, value in part.items()}
        return [plain(value) for value in part] if isinstance(part, list | tuple) else part

    content = json.dumps(plain(drawing), allow_nan=False)
    header = f"[{[len(array) // 8 for array in numbers]},{content}]"
    deflate, stream = zlib.compressobj(strategy=zlib.Z_RLE), []
    for array in numbers:
        places = np.frombuffer(array, np.uint8).reshape(-1, 8).T
        # A block of its own gives each place its own Huffman code. The low places are mostly all zero.
        zeros = int(places.any(axis=1).argmax())
        for block in (places[:zeros], *places[zeros:]):
            stream += [deflate.compress(block.tobytes()), deflate.flush(zlib.Z_BLOCK)]
    streams = zlib.compress(header.encode()), b"".join([*stream, deflate.flush()])
    return " ".join(base64.b64encode(each).decode() for each in streams)
