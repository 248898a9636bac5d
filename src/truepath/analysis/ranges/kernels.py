"""A home range as a mixture: kernels of many widths on the animal's positions, a Gaussian, and new sites.

No one bandwidth suits both a den and the ground around it. So each width gets a share, by stacking: the
shares are those that best forecast blocks of time that were held out, which allows for autocorrelation.
A short track of an animal that favours no place goes to the Gaussian, whose size is unbiased.

An animal that does favour particular sites also has some that it has not yet shown. So part of the narrow
kernels' share goes to a broad law instead. That part shrinks to nothing as the track grows long.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from truepath.analysis.ranges.density import (
    Chart,
    Density,
    Moments,
    OpenGround,
    covariance_of,
    transformed,
    widths_of,
)
from truepath.analysis.ranges.residence import Residence, Series, evenly
from truepath.arrays import Floats, Points
from truepath.earth.barriers import Barrier

# The kernels' SDs, as multiples of the range's own. Those below `_SITE` stand for particular sites.
_WIDTHS = np.array([0.002, 0.005, 0.012, 0.03, 0.07, 0.14, 0.28, 0.56])
_SITE = 0.1
_BLOCKS, _EM_STEPS = 4, 150
# The weight of the prior for the Gaussian, against 1 for all the fixes, when all the variance is unseen.
_PRIOR_WEIGHT = 0.2
# The share of the sites' time that goes to new ones, over the root of the unseen share of the variance. It is
# learnt from real animals, by benchmarks/ranges.py.
NEW_SITES = 1.2
_MOST_NEW = 0.8
# New sites follow Student's law, on the positions' covariance plus this many times that of the centre.
_NEW_FREEDOM, _NEW_REACH = 4.0, 3.0
# A held-out block is judged by a law with slightly heavy tails, so that one far block does not decide.
_JUDGING_FREEDOM = 30.0
_NEGLIGIBLE = 1e-3
# The grid's lines along each axis: some spread over the whole range, and some that crowd with the positions.
_SPREAD_LINES, _CROWDED_LINES, _GRID_REACH = 200, 56, 40.0
# Where a barrier takes this much of the probability, the grid is finer, so as to follow a narrow water.
_MUCH_BARRED, _LINES_AT_A_BARRIER = 0.01, 500
# A part with less than this share of itself on open ground is raised no further.
_LEAST_OPEN = 0.02


@dataclass(frozen=True, eq=False)
class KernelMixture:
    """On its chart the mean is at the origin, kernels are round, and the Gaussian lies along the axes."""

    chart: Chart
    centres: Points  # (kernels, positions)
    widths: Floats
    weights: NDArray[np.float32]  # (kernels, positions)
    gaussian_share: float
    gaussian_variances: Floats
    new_share: float
    new_variances: Floats
    moments: Moments
    barrier: Barrier | None = None

    @classmethod
    def fitted(cls, chart: Chart, series: Series, residence: Residence, new_sites: float = NEW_SITES) -> Self:
        _, points, weights = series
        mean = complex(weights @ points)
        rounded = transformed(residence.rounding, points - mean)
        variances, axes = np.linalg.eigh(covariance_of(rounded, weights))
        points = transformed(axes.T, rounded)

        unseen, expected = residence.unseen_share, residence.expected_unseen_share
        centre, expected_centre = (share / (1 - share) * variances.mean() for share in (unseen, expected))
        widths = _WIDTHS * math.sqrt(math.sqrt((variances + centre).prod()) * (1 - unseen))
        squares = (np.abs(points[:, None] - points) ** 2).astype(np.float32)
        claims = _stacked(points, weights, squares, widths, variances + centre, _PRIOR_WEIGHT * unseen)
        own, rest, sites = claims[:-1], claims[-1], _WIDTHS < _SITE
        moved = own * sites[:, None] * min(new_sites * math.sqrt(expected), _MOST_NEW)
        kept = np.flatnonzero(own.sum(axis=1) > _NEGLIGIBLE)
        centres = [points if sites[k] else _sharpened(points, weights, squares, widths[k]) for k in kept]
        return cls(
            chart=chart.sheared(mean, axes.T @ residence.rounding),
            centres=np.array(centres).reshape(len(kept), len(points)),
            widths=widths[kept],
            weights=(own - moved)[kept].astype(np.float32),
            gaussian_share=rest.sum(),
            gaussian_variances=np.array([points.real, points.imag]) ** 2 @ rest / rest.sum() + centre,
            new_share=moved.sum(),
            new_variances=variances + _NEW_REACH * expected_centre,
            moments=Moments(variances + centre, centre),
        )

    def density(self) -> Density:
        density = self._on_grid(_SPREAD_LINES)
        if density.ground and widths_of(density.x) @ density.values @ widths_of(density.y) > 1 + _MUCH_BARRED:
            return self._on_grid(_LINES_AT_A_BARRIER)
        return density

    def _on_grid(self, count: int) -> Density:
        """Each part keeps its share, on whatever ground is open to it."""
        x, y = self._lines(0, count), self._lines(1, count)
        nodes, cells = x[:, None] + 1j * y, np.outer(widths_of(x), widths_of(y))
        ground, values = OpenGround.of(self.barrier, self.chart, x, y), np.zeros(cells.shape)
        for share, variances, freedom in (
            (self.gaussian_share, self.gaussian_variances, math.inf),
            (self.new_share, self.new_variances, _NEW_FREEDOM),
        ):
            law = _student(nodes, variances, freedom)
            values += (
                share * law / (max(float(np.vdot(law * cells, ground.nodes)), _LEAST_OPEN) if ground else 1.0)
            )
        for centres, width, weights in zip(self.centres, self.widths, self.weights, strict=True):
            across, up = _profiles(x, centres.real, width), _profiles(y, centres.imag, width)
            if ground:
                weights = weights / np.maximum(
                    (across * (ground.nodes.astype(np.float32) @ up)).sum(axis=0), _LEAST_OPEN
                )
            values += (across * weights) @ up.T / cells
        return Density.normalised(self.chart, x, y, values, ground)

    def _lines(self, axis: int, count: int) -> Floats:
        scale = math.sqrt(self.gaussian_variances[axis])
        reach = min(_GRID_REACH * math.sqrt(self.new_variances[axis]), self.chart.room[axis])
        lines = scale * np.sinh(np.linspace(-1, 1, count) * math.asinh(reach / scale))
        if not len(self.widths):
            return np.asarray(lines)
        rows = evenly(np.divide(self.weights[0], self.weights[0].sum(), dtype=float), 4 * _CROWDED_LINES)[0]
        places = self.centres[0, rows].imag if axis else self.centres[0, rows].real
        edges = np.add.outer(places, self.widths[0] * np.array([-2, -0.7, 0.7, 2]))
        crowded = np.quantile(edges, np.linspace(0, 1, _CROWDED_LINES))
        return np.union1d(lines, crowded[np.abs(crowded) < reach])


def _stacked(
    points: Points,
    weights: Floats,
    squares: NDArray[np.float32],
    widths: Floats,
    gaussian: Floats,
    prior: float,
) -> Floats:
    """Each position's weight, split among the kernels and, in the last row, the Gaussian.

    There are two ways to split it. Every position may follow the overall shares. Or each may go to the widths
    that forecast it best, so that a den is sharp and the ground around it smooth. These too are stacked.
    """
    block = ((weights.cumsum() - weights / 2) * _BLOCKS).astype(int)
    rows, outside = np.arange(len(points)), block[:, None] != np.arange(_BLOCKS)
    training = outside * weights[:, None] / (weights @ outside)  # (positions, the block held out)
    bells = [_bell(squares, width) for width in widths]
    heights = 1 / (2 * np.pi * widths**2)
    broad = _student(points - (points @ training)[block], gaussian, _JUDGING_FREEDOM)

    # (kernels, positions, blocks): what each block adds to the density at each position outside it.
    each_block = (~outside * weights[:, None]).astype(np.float32)
    added = np.array([bell @ each_block for bell in bells]) * heights[:, None, None] * outside
    known = (1 - (weights @ ~outside)[block])[:, None]
    forecasts = np.vstack([added.sum(axis=2) / known.T, broad])
    shares = _best_shares(forecasts, weights, prior)

    # The second way, with each block held out in turn from the choice of widths as well.
    fewer = added.sum(axis=2, keepdims=True) - added
    fewer /= np.maximum(known - weights @ ~outside, weights.min())
    chosen = shares[:, None, None] * np.vstack([fewer.clip(0), np.tile(broad[:, None], (1, 1, _BLOCKS))])
    chosen *= training / chosen.sum(axis=0)
    local = chosen[-1].sum(axis=0)[block] * broad
    for bell, height, own in zip(bells, heights, chosen.astype(np.float32), strict=False):
        local += height * (bell @ own)[rows, block]
    locally, overall = _best_shares(np.array([local, shares @ forecasts]), weights, prior)
    return np.asarray(shares[:, None] * weights * (overall + locally * forecasts / (shares @ forecasts)))


def _best_shares(forecasts: Floats, weights: Floats, prior: float) -> Floats:
    """Of the mixture of these rows that forecasts best, by EM. The prior favours the last row."""
    shares = np.append(np.full(len(forecasts) - 1, 0.2 / (len(forecasts) - 1)), 0.8)
    for _ in range(_EM_STEPS):
        shares *= forecasts @ (weights / (shares @ forecasts))
        shares[-1] += prior
        shares /= 1 + prior
    return shares


def _sharpened(points: Points, weights: Floats, squares: NDArray[np.float32], width: float) -> Points:
    """Half a step of mean shift, which undoes the kernel's spreading to first order (data sharpening)."""
    columns = weights[:, None] * np.column_stack([points.real, points.imag, np.ones(len(points))])
    x, y, total = (_bell(squares, width) @ columns.astype(np.float32)).T
    return np.asarray((points + (x + 1j * y) / total) / 2)


def _profiles(lines: Floats, centres: Floats, width: float) -> NDArray[np.float32]:
    """(lines, centres): each kernel's probability at each line. None is let slip between two lines."""
    widths = widths_of(lines)
    sds = np.maximum(width, np.interp(centres, lines, widths) / 2)
    profiles = _bell(((lines[:, None] - centres) / sds).astype(np.float32) ** 2, 1.0)
    profiles *= widths.astype(np.float32)[:, None]
    return np.asarray(profiles / profiles.sum(axis=0))


def _bell(squares: NDArray[np.float32], width: float) -> NDArray[np.float32]:
    # The floor keeps products clear of subnormal numbers, on which processors are very slow.
    exponents = squares * np.float32(-0.5 / width**2)
    return np.asarray(np.exp(np.maximum(exponents, np.float32(-30), out=exponents), out=exponents))


def _student(points: Points, variances: Floats, freedom: float) -> Floats:
    squares = points.real**2 / variances[0] + points.imag**2 / variances[1]
    height = np.exp(-squares / 2) if freedom == math.inf else (1 + squares / freedom) ** (-freedom / 2 - 1)
    return np.asarray(height / (2 * np.pi * math.sqrt(variances.prod())))
