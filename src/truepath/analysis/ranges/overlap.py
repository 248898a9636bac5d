"""Overlap between ranges: Bhattacharyya's coefficient ∫√(pq), of the densities within a contour.

It is 1 for equal ranges and 0 for separate ones. Each estimated range is a little misplaced and misshapen, so
the coefficient of two estimates is too low (Winner et al. 2018, Methods in Ecology and Evolution 9: 1679).
A bootstrap moves and stretches one range by the errors of both, which gives that bias and an interval.
It works on the angle whose cosine is the coefficient, since that behaves as a distance does.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely
from scipy.special import ndtri

from truepath.analysis.ranges.density import Density, Shape
from truepath.analysis.ranges.estimate import Range
from truepath.arrays import Floats, Points
from truepath.quantiles import Z_95

# The integral is a mean over this many points of one range, and in the bootstrap over one in so many of them.
_POINTS, _STRIDE = 1024, 8
_REPLICATES = 24


class Overlap(NamedTuple):
    id: str
    other: str
    level: float
    overlap: float
    overlap_low: float
    overlap_high: float


class _Core(NamedTuple):
    """A range within one contour, as little as is needed to lay it over another."""

    ground: Floats  # a sample of it
    roots: Floats  # of its density there
    frame: Floats  # on the ground: its centre, and that moved by one standard error along each axis
    reach: float  # from its centre, with room for its errors


def overlaps(ranges: Sequence[Range]) -> Iterator[Overlap]:
    """Each pair of ranges, at each level. Only one grid is in memory at a time."""
    earlier: list[tuple[Range, list[_Core]]] = []
    for own in ranges:
        if own.source is None:
            continue
        density = own.source.density()
        cores = [_core(own, density, *pair) for pair in zip(own.levels, own.contours, strict=True)]
        for other, theirs in earlier:
            for level, core, their_core in zip(own.levels, cores, theirs, strict=True):
                yield Overlap(
                    other.id, own.id, level, *_overlap(own, density, level, core, other, their_core)
                )
        earlier.append((own, cores))


def _core(own: Range, density: Density, level: float, contour: Shape) -> _Core:
    points = density.sample(_POINTS, level)
    errors = np.zeros(2) if own.centre_variances is None else np.sqrt(own.centre_variances)
    frame = density.chart.ground(points.mean() + np.array([0, errors[0], 1j * errors[1]]))
    outline = density.chart.ground(np.append(points, shapely.get_coordinates(contour.convex_hull) @ [1, 1j]))
    extent, error = (np.linalg.norm(each - frame[:, :1], axis=0).max() for each in (outline, frame))
    return _Core(density.chart.ground(points), np.sqrt(density.at(points) / level), frame, extent + 4 * error)


def _overlap(
    own: Range, density: Density, level: float, core: _Core, other: Range, theirs: _Core
) -> tuple[float, float, float]:
    unsure = own.centre_variances is not None
    if np.linalg.norm(core.frame[:, 0] - theirs.frame[:, 0]) > core.reach + theirs.reach:
        return (0.0, 0.0, 0.0) if unsure else (0.0, math.nan, math.nan)
    threshold, points = density.threshold(level), density.chart.place(theirs.ground)

    def angle(places: Points, roots: Floats) -> Floats:
        values = density.at(places)
        coefficient = (np.sqrt(np.where(values >= threshold, values, 0.0) / level) / roots).mean(axis=-1)
        return np.asarray(np.arccos(np.minimum(coefficient, 1.0)))

    plain = float(angle(points, theirs.roots))
    if not unsure:
        return _cosine(plain), math.nan, math.nan
    frames = density.chart.place(np.hstack([core.frame, theirs.frame])).reshape(2, 3)
    normals, few, roots = _normals(), points[::_STRIDE], theirs.roots[::_STRIDE]
    shifts = normals[:, :4] @ (frames[:, 1:] - frames[:, :1]).ravel()
    # The log of an SD that rests on N effective fixes on each of two axes has the variance 1/4N.
    size, *shape = normals[:, 4:].T * math.sqrt((1 / own.effective_fixes + 1 / other.effective_fixes) / 4)
    skew = shape[0] + 1j * shape[1]
    offsets, growth = few - frames[1, 0], np.exp(size)[:, None]
    stretched = (
        np.cosh(np.abs(skew))[:, None] * offsets
        + (np.sinh(np.abs(skew)) * np.sign(skew))[:, None] * offsets.conj()
    )
    angles = angle(frames[1, 0] + shifts[:, None] + growth * stretched, roots / growth)
    bias = float(np.mean(angles**2) - angle(few, roots) ** 2)
    best, reach = math.sqrt(max(plain**2 - bias, 0.0)), Z_95 * float(angles.std())
    return _cosine(best), _cosine(max(best, plain) + reach), _cosine(best - reach)


def _cosine(angle: float) -> float:
    return 0.0 if angle >= math.pi / 2 else math.cos(max(angle, 0.0))


@cache
def _normals() -> Floats:
    """A Latin hypercube of standard normals in mirrored pairs, the same on every call."""
    half = ndtri(0.5 + (np.arange(_REPLICATES // 2) + 0.5) / _REPLICATES)
    rng = np.random.default_rng(0)
    normals = rng.permuted(np.tile(half, (7, 1)), axis=1).T * rng.choice([-1, 1], (len(half), 7))
    return np.vstack([normals, -normals])
