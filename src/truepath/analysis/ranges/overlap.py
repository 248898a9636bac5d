"""Overlap between ranges: Bhattacharyya's coefficient ∫√(pq), of the densities within a contour.

It is 1 for equal ranges and 0 for separate ones. Each estimated range is a little misplaced and misshapen, so
the coefficient of two estimates is too low (Winner et al. 2018, Methods in Ecology and Evolution 9: 1679).

In standard errors, the squared difference between two centres is a noncentral χ², and so is that between two
covariances. Each noncentrality says what share of the difference is real, and gives an interval for it. One
range is moved and stretched until only those shares are left. Finer detail is taken as it stands.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtr, chndtrinc

from truepath.analysis.ranges.density import Chart, Density, transformed
from truepath.analysis.ranges.estimate import Range
from truepath.arrays import Floats, Points

# The integral is a mean over this many points of one range.
_POINTS = 1024
# Ranges this many standard errors of their centres from touching do not overlap.
_SAFE = 4


class Overlap(NamedTuple):
    id: str
    other: str
    level: float
    overlap: float
    overlap_low: float
    overlap_high: float


class _Sample(NamedTuple):
    """As little of a range as is needed to lay it over another."""

    range: Range
    ground: Floats  # `_POINTS` places within each contour in turn
    roots: Floats  # (levels, points): of the density there, given the contour
    frame: Floats  # on the ground: the centre, and that moved by one SD along each axis
    reach: float  # from the centre, with room for its error


def overlaps(ranges: Sequence[Range]) -> Iterator[Overlap]:
    """Each pair of ranges, at each level. Only one grid is in memory at a time."""
    earlier: list[_Sample] = []
    for own in ranges:
        if own.source is not None:
            density = own.source.density()
            sample = _sample(own, density)
            for other in earlier:
                for level, found in zip(own.levels, _overlap(sample, density, other).tolist(), strict=True):
                    yield Overlap(other.range.id, own.id, level, *found)
            earlier.append(sample)


def _sample(own: Range, density: Density) -> _Sample:
    points = np.array([density.sample(_POINTS, level) for level in own.levels])
    roots = np.sqrt(density.at(points) / np.array(own.levels)[:, None])
    sds = np.zeros(2) if own.moments is None else np.sqrt(own.moments.variances)
    frame = density.chart.ground(np.array([0, sds[0], 1j * sds[1]]))
    ground = density.chart.ground(points.ravel())
    extent, longest = (np.linalg.norm(each - frame[:, :1], axis=0).max() for each in (ground, frame))
    error = 0.0 if own.moments is None else longest * math.sqrt(own.moments.centre_variance) / sds.min()
    return _Sample(own, ground, roots, frame, 1.1 * extent + _SAFE * error)


def _overlap(own: _Sample, density: Density, other: _Sample) -> Floats:
    """(levels, 3): the estimate and its interval. Occurrence is known, and has none."""
    levels, unsure = np.array(own.range.levels)[:, None], own.range.moments is not None
    found = np.zeros((len(levels), 3))
    if np.linalg.norm(own.frame[:, 0] - other.frame[:, 0]) <= own.reach + other.reach:
        points = density.chart.place(other.ground).reshape(other.roots.shape)
        thresholds = np.array([[density.threshold(level)] for level in own.range.levels])
        versions = _with_real_share(points, density.chart, own.range, other) if unsure else [(points, 1.0)]
        for column, (moved, growth) in enumerate(versions):
            values = density.at(moved)
            ratios = np.sqrt((values >= thresholds) * values * growth / levels) / other.roots
            found[:, column] = np.minimum(ratios.mean(axis=1), 1.0)
    if not unsure:
        return np.where([True, False, False], found, np.nan)
    return np.column_stack([found[:, 0], found.min(axis=1), found.max(axis=1)])


def _with_real_share(points: Points, chart: Chart, own: Range, other: _Sample) -> list[tuple[Points, float]]:
    """The other range's points, and its growth in area, at the real share's estimate and at either end."""
    ours, theirs = own.moments, other.range.moments
    assert ours is not None
    assert theirs is not None
    # All is measured in the first range's SDs.
    sds = np.sqrt(ours.variances)
    centre, *tips = chart.place(other.frame)
    axes = np.array([np.real(tips - centre), np.imag(tips - centre)]) / sds[:, None]
    apart = np.array([centre.real, centre.imag]) / sds
    errors = (
        np.diag(ours.centre_variance / ours.variances)
        + axes * (theirs.centre_variance / theirs.variances) @ axes.T
    )
    ratios, directions = np.linalg.eigh(axes @ axes.T)
    logs = np.log(ratios.clip(1e-12, 1e12))
    # The log of a variance that rests on N effective fixes has the variance 2/N.
    noise = 2 / own.effective_fixes + 2 / other.range.effective_fixes
    of_place = _real_shares(float(apart @ np.linalg.solve(errors, apart)), 2)
    of_shape = _real_shares(float(logs @ logs / noise), 3)
    if own.doubted or other.range.doubted:
        # With no settled range, the noise is not known well enough to be taken out of the estimate.
        of_place[0] = of_shape[0] = 1.0
    versions = []
    for place, shape in zip(of_place, of_shape, strict=True):
        stretches = np.exp((shape - 1) * logs / 2)
        matrix = sds[:, None] * (directions * stretches @ directions.T) / sds
        versions.append((place * centre + transformed(matrix, points - centre), float(stretches.prod())))
    return versions


def _real_shares(squares: float, freedom: int) -> Floats:
    """The share of a difference that is not noise: its estimate, and the ends of its 95% interval."""
    squares = max(squares, 1e-9)
    low, high = (
        chndtrinc(squares, freedom, p) if chdtr(freedom, squares) > p else 0.0 for p in (0.975, 0.025)
    )
    return np.asarray(np.sqrt(np.array([max(squares - freedom, 0.0), low, max(high, squares)]) / squares))
