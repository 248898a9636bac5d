"""Overlap between ranges: Bhattacharyya's coefficient ∫√(pq), of the densities within a contour.

It is 1 for equal ranges and 0 for separate ones. Each estimated range is a little misplaced and misshapen, so
the coefficient of two estimates is too low (Winner et al. 2018, Methods in Ecology and Evolution 9: 1679).

In standard errors, the squared difference between two centres is a noncentral χ², and so is that between two
covariances. Each noncentrality says what share of the difference is real, and gives an interval for it. One
range is moved and stretched until only those shares are left. Finer detail is taken as it stands.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial.distance import pdist
from scipy.special import chdtr, chndtrinc

from truepath.analysis.pairs import check_near_pairs, check_pairs
from truepath.analysis.ranges.density import Chart, Density, transformed
from truepath.analysis.ranges.estimate import Range
from truepath.arrays import Floats, Points

# The integral is a mean over this many points of one range.
_POINTS = 1024
# Ranges this many standard errors of their centres from touching do not overlap.
_SAFE = 4


class _Sample(NamedTuple):
    """As little of a range as is needed to lay it over another."""

    range: Range
    ground: Floats  # `_POINTS` places within each contour in turn
    roots: Floats  # (levels, points): of the density there, given the contour
    frame: Floats  # on the ground: the centre, and that moved by one SD along each axis


def overlaps(ranges: Sequence[Range]) -> Floats:
    """(pairs, levels, 3) of estimated ranges of one kind, in the order of `np.triu_indices`.

    Those are the estimate and its interval. Occurrence is known, and has none. Only one grid is in memory at
    a time, and a range that is far from all others needs none.
    """
    if len(ranges) < 2:
        return np.zeros((0, 0, 3))
    check_pairs(len(ranges))
    centres, reaches = map(np.array, zip(*map(_ball, ranges), strict=True))
    ones, others = np.triu_indices(len(ranges), 1)
    near = np.flatnonzero(pdist(centres) <= reaches[ones] + reaches[others])
    check_near_pairs(len(near))
    found = np.zeros((len(ones), len(ranges[0].levels), 3))
    earlier: dict[int, _Sample] = {}
    ones, others = ones[near], others[near]
    for number in np.union1d(ones, others).tolist():
        own = ranges[number]
        assert own.source is not None
        density = own.source.density()
        thresholds = np.array([[density.threshold(level)] for level in own.levels])
        for pair in np.flatnonzero(others == number):
            found[near[pair]] = _overlap(own, density, thresholds, earlier[ones[pair]])
        earlier[number] = _sample(own, density)
    return found if ranges[0].moments else np.where([True, False, False], found, np.nan)


def _frame(own: Range, chart: Chart) -> Floats:
    sds = np.zeros(2) if own.moments is None else np.sqrt(own.moments.variances)
    return chart.ground(np.array([0, sds[0], 1j * sds[1]]))


def _ball(own: Range) -> tuple[Floats, float]:
    """On the ground: the centre, and the reach of the widest contour, with room for the centre's error."""
    assert own.source is not None
    chart = own.source.chart
    frame, edge = _frame(own, chart), chart.ground(shapely.get_coordinates(own.contours[-1]) @ [1, 1j])
    extent, longest = (np.linalg.norm(each - frame[:, :1], axis=0).max(initial=0) for each in (edge, frame))
    error = math.sqrt(own.moments.centre_variance / own.moments.variances.min()) if own.moments else 0.0
    return frame[:, 0], 1.1 * extent + _SAFE * longest * error


def _sample(own: Range, density: Density) -> _Sample:
    points = np.array([density.sample(_POINTS, level) for level in own.levels])
    roots = np.sqrt(density.at(points) / np.array(own.levels)[:, None])
    return _Sample(own, density.chart.ground(points.ravel()), roots, _frame(own, density.chart))


def _overlap(own: Range, density: Density, thresholds: Floats, other: _Sample) -> Floats:
    points = density.chart.place(other.ground).reshape(other.roots.shape)
    versions = _with_real_share(points, density.chart, own, other) if own.moments else [(points, 1.0)]
    moved, growths = map(np.array, zip(*versions, strict=True))
    values = density.at(moved)
    means = (np.sqrt((values >= thresholds) * values) / other.roots).mean(axis=2)
    found = np.minimum(means * np.sqrt(growths[:, None] / np.array(own.levels)), 1.0)
    return np.column_stack([found[0], found.min(axis=0), found.max(axis=0)])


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
