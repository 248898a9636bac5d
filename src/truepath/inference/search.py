"""The global search: Newton's method from the peaks of coarse grids that span the track's own scales.

The likelihood may have several local maxima, and the highest may lie on an edge of the box.
"""

import math

import numpy as np

from truepath.arrays import Floats, Integers
from truepath.inference.newton import Optimum, local_maxima, local_maximum
from truepath.inference.surface import Surface
from truepath.tracks.measurements import spread_stretches, typical

# A long track is first searched on this many stretches of it, each of this many fixes.
_STRETCHES, _STRETCH = 10, 200
# Up to this many fixes, a track that its stretches describe badly is searched again as a whole.
_MOST_FIXES_SEARCHED = 30_000
# Log-likelihoods this close are taken as equal when an edge of the box is weighed against an optimum.
_TIE = 1e-4
# A coordinate of less curvature than this is loosely held. Two points this close in the others agree.
_LOOSE, _FORESEEN = 0.5, 0.3
_MOST_STARTS, _MOST_RIVALS = 6, 24
# A coarse grid misjudges a peak's height by up to this much, plus a little for each fix.
_MARGIN, _MARGIN_PER_FIX = 3.0, 0.2


def global_optimum(surface: Surface) -> Optimum:
    starts, size = np.array(promising_points(surface)), len(surface.space.measurements)
    optimum = local_maxima(surface, starts, surface.low, surface.high)[0]
    if not surface.free:
        return optimum
    if _is_long(surface):
        # The stretches were searched for rivals already. That serves if they foresaw this optimum.
        misses = np.abs(starts - optimum.point)[:, np.diag(optimum.curvature) > _LOOSE]
        settled = misses.max(axis=1, initial=0).min() < _FORESEEN and not _is_mixed(surface)
    else:
        settled = _is_sharp(surface, optimum)
    if size <= _MOST_FIXES_SEARCHED and not settled:
        others = [starting_points(surface)] if _is_long(surface) else []
        starts = np.concatenate([*others, rival_points(surface, optimum.point)])
        optimum = local_maxima(surface, starts, surface.low, surface.high)[0]
    return _in_order(surface, _scan_plateaus(surface, optimum))


def promising_points(surface: Surface) -> list[Floats]:
    space = surface.space
    if not surface.free:
        return [np.empty(0)]
    if not _is_long(surface):
        return list(starting_points(surface))
    rows = spread_stretches(len(space.measurements), _STRETCHES, _STRETCH)
    # A few fixes of each kind are kept, so that the part has the same parameters as the whole.
    rows = np.union1d(rows, np.flatnonzero(space.measurements.scaled)[:_STRETCH])
    part = Surface(space.part(rows), surface.fixed)
    optima = local_maxima(part, starting_points(part), part.low, part.high, margin=10)
    if not _is_sharp(part, optima[0]):
        starts = np.vstack([rival_points(part, optima[0].point), *(each.point for each in optima)])
        optima = local_maxima(part, starts, part.low, part.high, margin=10)
    heights = np.maximum([optimum.height for optimum in optima], -1e300)
    rivals = np.append(True, np.diff(heights) < -0.01) & (heights >= heights[0] - 10)
    return [surface.point(row) for row in part.values(np.array([each.point for each in optima])[rivals])]


def refine(surface: Surface, starts: Floats, margin: float | None = 1.0) -> Optimum:
    """The highest optimum uphill from one or more points."""
    best, *_ = local_maxima(surface, np.atleast_2d(starts), surface.low, surface.high, margin)
    return _scan_plateaus(surface, best)


def _in_order(surface: Surface, optimum: Optimum) -> Optimum:
    """Of an ordered pair's two mirror images, the one whose first coordinate is the larger."""
    if not surface.mirrored or optimum.point[0] >= optimum.point[1]:
        return optimum
    axes = [1, 0, *range(2, len(optimum.point))]
    return Optimum(optimum.point[axes], optimum.height, optimum.curvature[np.ix_(axes, axes)])


def _is_long(surface: Surface) -> bool:
    return len(surface.space.measurements) > 2 * _STRETCHES * _STRETCH


def _is_sharp(surface: Surface, optimum: Optimum) -> bool:
    """Whether the optimum leaves no reason to look for a rival."""
    interior = bool(((surface.low < optimum.point) & (optimum.point < surface.high)).all())
    return interior and not _is_mixed(surface) and bool(np.linalg.eigvalsh(optimum.curvature)[0] > 1)


def _is_mixed(surface: Surface) -> bool:
    """Whether only some errors depend on tau. Either kind of fix may then be the one that is believed."""
    return surface.space.has_tau and not surface.space.measurements.scaled.all()


def _scan_plateaus(surface: Surface, optimum: Optimum) -> Optimum:
    """Do not be fooled by a plateau.

    Towards a boundary the surface goes flat, so Newton's method stops short of it, or stalls there
    although the optimum is interior. So each loosely held coordinate is scanned from edge to edge.
    """
    size = len(optimum.point)
    for _ in range(2 * size):
        loose = np.flatnonzero(np.diag(optimum.curvature) < _LOOSE)
        if not len(loose) or not np.isfinite(optimum.height):
            break
        scans = np.tile(optimum.point, (len(loose), 32, 1))
        for scan, axis in zip(scans, loose, strict=True):
            scan[:, axis] = np.linspace(surface.low[axis], surface.high[axis], len(scan))
        heights = surface(scans.reshape(-1, size)).reshape(len(loose), -1)
        if heights.max() > optimum.height + _TIE:
            optimum = local_maximum(
                surface, scans.reshape(-1, size)[heights.argmax()], surface.low, surface.high
            )
            continue
        edges, edge_heights = scans[:, [0, -1]], heights[:, [0, -1]]
        settled = (edges == optimum.point).all(axis=2).any(axis=1, keepdims=True)
        edge_heights = np.where(settled, -np.inf, edge_heights)
        if edge_heights.max() < optimum.height - _TIE:
            break
        optimum = Optimum(
            edges.reshape(-1, size)[edge_heights.argmax()], edge_heights.max(), optimum.curvature
        )
    return optimum


def starting_points(surface: Surface) -> Floats:
    """Peaks of a grid over all the free parameters, the highest first."""
    space, names = surface.space, surface.names
    # Where every error is a multiple of tau, the best common factor on sigma and tau is known.
    concentrated = {"sigma", "tau"} <= set(names) and bool(space.measurements.scaled.all())
    axes = [_axis(surface, column) for column in surface.free]
    if concentrated:
        axes[-1] = axes[-1][-2:-1]
    points = _grid(axes)
    heights = np.full(len(points), -np.inf)
    wanted = np.flatnonzero(points[:, 0] > points[:, 1]) if surface.mirrored else np.arange(len(points))
    log_determinant, squares, count = space.innovations(surface.values(points[wanted]))
    if concentrated:
        shift = 0.5 * np.log(np.maximum(squares / np.maximum(count, 1), 1e-300))
        shift = np.maximum(shift, surface.low[-1] - points[wanted, -1])
        points[wanted, -2:] += shift[:, None]
        log_determinant, squares = log_determinant + 2 * count * shift, squares * np.exp(-2 * shift)
    heights[wanted] = np.fmax(space.log_likelihood_of(log_determinant, squares, count), -np.inf)
    return _best(surface, points, heights, _peaks(heights.reshape([len(axis) for axis in axes])))


def rival_points(surface: Surface, point: Floats) -> Floats:
    """Starts along the ridges that may lead from one optimum to another.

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
            rivals.append(_best_move(surface, _best_move(surface, line, sigmas), nudges))
    points = np.concatenate(rivals).clip(surface.low, surface.high)
    heights = surface(points)
    return _best(surface, points, heights, np.arange(len(points)), _MOST_RIVALS)


def _best_move(surface: Surface, points: Floats, moves: Floats) -> Floats:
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
    if parameter.kind == "timescale":
        return _spaced(
            math.log(surface.shortest / 10), math.log(3 * surface.span), 1.4, 8 if surface.mirrored else 16
        )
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
