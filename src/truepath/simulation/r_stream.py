"""R's default random numbers, so that a seed printed in an R tutorial gives the tutorial's data.

R and numpy share the Mersenne Twister. They differ in how a seed fills its state, and in how its raw integers
become uniforms, normals and samples; those parts are here. The methods are named as in numpy's `Generator`,
so the simulation takes either.
"""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
lazy from scipy.special import ndtri

from truepath.arrays import Floats, Integers


class RStream:
    """The stream that follows `set.seed(seed)`, after its first `used` uniforms."""

    def __init__(self, seed: int, used: int = 0) -> None:
        self.seed = seed
        self.used = 0
        self._twister = np.random.MT19937(0)
        self._twister.state = {"bit_generator": "MT19937", "state": {"key": _key(seed), "pos": 624}}
        self.random(used)

    def random(self, size: int) -> Floats:
        """As `runif(size)`."""
        self.used += size
        return np.asarray(self._twister.random_raw(size) * 2.0**-32)

    def standard_normal(self, size: int) -> Floats:
        """As `rnorm(size)`: by inversion, with two uniforms for each so that the tails are fine enough."""
        coarse, fine = self.random(2 * size).reshape(size, 2).T
        return np.asarray(ndtri((np.floor(2**27 * coarse) + fine) / 2**27))

    def choice(self, items: Integers, size: int, replace: Literal[False]) -> Integers:
        """As `sample(items, size)`."""
        pool, chosen = items.tolist(), []
        for _ in range(size):
            index = self._index_below(len(pool))
            chosen.append(pool[index])
            pool[index] = pool[-1]
            pool.pop()
        return np.array(chosen, dtype=np.int64)

    def _index_below(self, limit: int) -> int:
        bits = (limit - 1).bit_length()
        while True:
            joined = 0
            for uniform in self.random(bits // 16 + 1):
                joined = joined << 16 | int(65536 * uniform)
            if (index := joined % 2**bits) < limit:
                return int(index)


def _key(seed: int) -> NDArray[np.uint32]:
    values = [seed]
    for _ in range(51 + 624):
        values.append((69069 * values[-1] + 1) % 2**32)
    return np.array(values[-624:], dtype=np.uint32)


type Stream = RStream | np.random.Generator
