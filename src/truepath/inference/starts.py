"""Where to start climbing: the peaks of a coarse grid that spans the track's own scales."""

import math

import numpy as np

from truepath.arrays import Floats
from truepath.inference.surface import Surface
from truepath.measurements import typical

_MOST_STARTS = 4
# A coarse grid misjudges a peak's height by about this much, plus a little for each fix.
_MARGIN, _MARGIN_PER_FIX = 3.0, 0.05


def starting_points(surface: Surface) -> Floats:
    space = surface.space
    both_free = {"sigma", "tau"} <= {space.names[column] for column in surface.free}
    # Where every error is a multiple of tau, the best common factor on sigma and tau is known.
    concentrated = both_free and bool(space.measurements.scaled.all())
    axes = [_axis(surface, column, concentrated) for column in surface.free]
    points = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))
    log_determinant, squares, count = space.innovations(surface.values(points))
    if concentrated:
        shift = 0.5 * np.log(np.maximum(squares / np.maximum(count, 1), 1e-300))
        shift = np.maximum(shift, surface.low[-1] - points[:, -1])
        points[:, -2:] += shift[:, None]
        log_determinant, squares = log_determinant + 2 * count * shift, squares * np.exp(-2 * shift)
    heights = np.fmax(space.log_likelihood_of(log_determinant, squares, count), -np.inf)

    peaks = _peaks(heights.reshape([len(axis) for axis in axes]))
    peaks = peaks[np.argsort(-heights[peaks], kind="stable")]
    tops = heights[peaks]
    # A plateau shows as many peaks of one height.
    distinct = np.diff(tops, prepend=np.inf) < -0.01
    close = tops >= tops[0] - _MARGIN - _MARGIN_PER_FIX * len(space.measurements)
    starts: Floats = points[peaks[distinct & close][:_MOST_STARTS]]
    return starts.clip(surface.low, surface.high)


def _axis(surface: Surface, column: int, concentrated: bool) -> Floats:
    measurements, parameter = surface.space.measurements, surface.space.parameters[column]
    step = math.log(measurements.typical_step)
    if parameter.kind == "fraction":
        return np.array([-4.0, -1.5, 0.0, 1.5, 3.0, 5.0, 8.0])
    if parameter.kind == "rate":
        return _spaced(math.log(0.3 / surface.span), math.log(10 / surface.shortest), 1.4, 16)
    if parameter.name == "tau":
        error = step - math.log(typical(measurements.minor[measurements.scaled]))
        return np.array([error]) if concentrated else np.array([*(error + np.arange(-9.0, 2.0, 2.0))])
    slowest = step + 1.5 * math.log(surface.interval / surface.span) - 1
    return _spaced(slowest, step + 1.5 * math.log(surface.interval / surface.shortest) + 4, 1.0, 32)


def _spaced(low: float, high: float, spacing: float, most: int) -> Floats:
    return np.linspace(low, high, min(math.ceil((high - low) / spacing) + 1, most))


def _peaks(heights: Floats) -> np.typing.NDArray[np.intp]:
    """The flat indices of the points that no neighbour along an axis exceeds."""
    peak = np.ones(heights.shape, bool)
    for axis in range(heights.ndim):
        along, flags = heights.swapaxes(0, axis), peak.swapaxes(0, axis)
        flags[1:] &= along[1:] >= along[:-1]
        flags[:-1] &= along[:-1] >= along[1:]
    return np.flatnonzero(peak)
