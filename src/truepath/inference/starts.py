"""Where to start climbing: the peaks of coarse grids that span the track's own scales."""

import math

import numpy as np

from truepath.arrays import Floats, Integers
from truepath.inference.surface import Surface
from truepath.tracks.measurements import typical

_MOST_STARTS, _MOST_RIVALS = 6, 24
# A coarse grid misjudges a peak's height by up to this much, plus a little for each fix.
_MARGIN, _MARGIN_PER_FIX = 3.0, 0.2


def starting_points(surface: Surface) -> Floats:
    """Peaks of a grid over all the free parameters, the highest first."""
    space, names = surface.space, surface.names
    # Where every error is a multiple of tau, the best common factor on sigma and tau is known.
    concentrated = {"sigma", "tau"} <= set(names) and bool(space.measurements.scaled.all())
    axes = [_axis(surface, column) for column in surface.free]
    if concentrated:
        axes[-1] = axes[-1][-2:-1]
    points = _grid(axes)
    log_determinant, squares, count = space.innovations(surface.values(points))
    if concentrated:
        shift = 0.5 * np.log(np.maximum(squares / np.maximum(count, 1), 1e-300))
        shift = np.maximum(shift, surface.low[-1] - points[:, -1])
        points[:, -2:] += shift[:, None]
        log_determinant, squares = log_determinant + 2 * count * shift, squares * np.exp(-2 * shift)
    heights = np.fmax(space.log_likelihood_of(log_determinant, squares, count), -np.inf)
    return _best(surface, points, heights, _peaks(heights.reshape([len(axis) for axis in axes])))


def rival_points(surface: Surface, point: Floats) -> Floats:
    """Starts along the ridges that may lead from one summit to another.

    Sigma trades off against each other parameter. So each in turn is varied across its whole range,
    with the best sigma for each of its values.
    """
    if "sigma" not in surface.names:
        return point[None]
    sigma, rivals = surface.names.index("sigma"), [point[None]]
    unit = np.eye(len(point))
    sigmas = np.outer(_axis(surface, surface.free[sigma]) - point[sigma], unit[sigma])
    nudges = np.outer(np.linspace(-0.6, 0.6, 5), unit[sigma])
    for axis, column in enumerate(surface.free):
        if axis != sigma:
            values = np.union1d(_axis(surface, column), np.linspace(surface.low[axis], surface.high[axis], 8))
            line = np.where(unit[axis], values[:, None], point)
            rivals.append(_crest(surface, _crest(surface, line, sigmas), nudges))
    points = np.concatenate(rivals).clip(surface.low, surface.high)
    heights = surface(points)
    return _best(surface, points, heights, np.arange(len(points)), _MOST_RIVALS)


def _crest(surface: Surface, points: Floats, moves: Floats) -> Floats:
    """Each point, after the best of these moves."""
    heights = surface((points[:, None] + moves).reshape(-1, points.shape[1]))
    return np.asarray(points + moves[heights.reshape(len(points), -1).argmax(axis=1)])


def _best(
    surface: Surface, points: Floats, heights: Floats, among: Integers, most: int = _MOST_STARTS
) -> Floats:
    among = among[np.argsort(-heights[among], kind="stable")]
    tops = np.maximum(heights[among], -1e300)
    # A plateau shows as many peaks of one height.
    distinct = np.append(True, np.diff(tops) < -0.01)
    close = tops >= tops[0] - _MARGIN - _MARGIN_PER_FIX * len(surface.space.measurements)
    return np.asarray(points[among[distinct & close][:most]].clip(surface.low, surface.high))


def _axis(surface: Surface, column: int) -> Floats:
    measurements, parameter = surface.space.measurements, surface.space.parameters[column]
    step = math.log(measurements.typical_step)
    if len(surface.free) == 1:
        return _spaced(surface.low[0], surface.high[0], 1.0, 64)
    if parameter.kind == "fraction":
        return np.array([-4.0, -1.5, 0.0, 1.5, 3.0, 5.0, 8.0])
    if parameter.kind == "rate":
        return _spaced(math.log(0.3 / surface.span), math.log(10 / surface.shortest), 1.4, 16)
    if parameter.name == "tau":
        error = step - math.log(typical(measurements.minor[measurements.scaled]))
        return np.array([error + offset for offset in (-9, -7, -5, -3, -1.5, 0, 2)])
    known = measurements.minor[~measurements.scaled]
    finest = min(step, math.log(typical(known))) if len(known) else step
    slowest = finest + 1.5 * math.log(surface.interval / surface.span) - 1
    fastest = step + 1.5 * math.log(surface.interval / surface.shortest) + 4
    return np.array(
        [slowest - 5, slowest - 2, *_spaced(slowest, fastest, 1.0, 32), fastest + 2, fastest + 4, fastest + 7]
    )


def _spaced(low: float, high: float, spacing: float, most: int) -> Floats:
    return np.linspace(low, high, min(math.ceil((high - low) / spacing) + 1, most))


def _grid(axes: list[Floats]) -> Floats:
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))


def _peaks(heights: Floats) -> Integers:
    """The flat indices of the points that no neighbour along an axis exceeds."""
    peak = np.ones(heights.shape, bool)
    for axis in range(heights.ndim):
        along, flags = heights.swapaxes(0, axis), peak.swapaxes(0, axis)
        flags[1:] &= along[1:] >= along[:-1]
        flags[:-1] &= along[:-1] >= along[1:]
    return np.flatnonzero(peak)
