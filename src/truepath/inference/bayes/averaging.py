"""Positions averaged over the parameters' posterior.

Given the parameters a position is Gaussian, so its posterior is a mixture of Gaussians. A few dozen
well-spread rows of parameters stand for all the draws. They depend on no time asked for.
"""

import numpy as np

from truepath.arrays import Floats, Points
from truepath.inference.state_space import StateSpace

_BLOCK = 4096


def representatives(rows: Floats, halvings: int) -> Floats:
    """One row from each of 2^halvings equally likely cells, made by halving on each column in turn."""
    cells = [np.arange(len(rows))]
    for turn in range(min(halvings, len(rows).bit_length() - 1)):
        column = rows[:, turn % rows.shape[1]]
        cells = [half for cell in cells for half in np.array_split(cell[np.argsort(column[cell])], 2)]
    # Counting draws in the chains' own order picks a cell's member without regard to its values.
    return rows[[np.sort(cell)[turn * len(cell) // len(cells)] for turn, cell in enumerate(cells)]]


def averaged(space: StateSpace, rows: Floats, time: Floats) -> tuple[Points, Floats, Floats]:
    """The mixture's mean, its covariance (xx, xy, yy), and the multiple of that which holds 95%."""
    mean = np.zeros(len(time), complex)
    within, between = np.zeros((2, 3, len(time)))
    sizes = np.empty((len(rows), len(time)), np.float32)
    for seen, values in enumerate(rows):
        position, covariance = space.smooth(values, time)
        offset = position - mean
        mean += offset / (seen + 1)
        between += seen / (seen + 1) * np.array([offset.real**2, offset.real * offset.imag, offset.imag**2])
        within += covariance
        sizes[seen] = covariance[0] + covariance[2]
    axes = space.measurements.axes
    sizes += (between[0] + between[2]) * (2 / axes / len(rows))
    multiple = np.empty(len(time))
    for first in range(0, len(time), _BLOCK):
        block = slice(first, first + _BLOCK)
        multiple[block] = _multiple_for_95(sizes[:, block].T.astype(float, "C"), axes)
    return mean, (within + between) / len(rows), multiple


def _multiple_for_95(sizes: Floats, axes: int) -> Floats:
    """Where the scale itself is unsure the tails are heavy, and χ²'s 95% point would hold too little."""
    from scipy.special import chdtri, erfc

    sizes = np.maximum(sizes, 1e-30)
    rates = sizes.mean(axis=1, keepdims=True) / (2 * sizes)
    multiple: Floats = np.full(len(sizes), chdtri(axes, 0.05), float)
    for _ in range(6):
        reduced = multiple[:, None] * rates
        outside = (np.exp(-reduced) if axes == 2 else erfc(np.sqrt(reduced))).mean(axis=1)
        multiple *= np.log(0.05) / np.log(outside)
    return multiple
