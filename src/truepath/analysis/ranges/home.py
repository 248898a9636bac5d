"""Home ranges: where an animal will be in the long run.

They are made from a posterior path at the times of the fixes. A path has the spread of the true positions,
where the fixes have more and the best positions less. Between fixes it would add only a model's guess.

Where the error is large, paths differ in how much ground they cover. The range is then that of a middling
one, and its interval takes in their spread.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from truepath.analysis.measures import draw_batches
from truepath.analysis.ranges.density import Chart
from truepath.analysis.ranges.estimate import Range, contours_of, ground_of, periods
from truepath.analysis.ranges.kernels import NEW_SITES, KernelMixture
from truepath.analysis.ranges.residence import Residence, Series, doubt_about_residence, evenly, time_weights
from truepath.analysis.windows import Window
from truepath.arrays import Floats, Points
from truepath.defaults import LEVELS
from truepath.inference.fits.base import TrackFit
from truepath.quantiles import Z_95
from truepath.tracks import Track

# The work grows as the square of the positions, and more than these add nothing that shows.
_MOST_POSITIONS = 1000
_FEWEST_FIXES = 5
_FEW_EFFECTIVE_FIXES = 5
# Paths to draw, and to compare if the logs of the first few's areas agree this closely.
_DRAWS, _FEW_DRAWS, _AGREEMENT = 15, 3, 0.03
# Those areas are rough ones, from each position's distance to this many neighbours.
_NEIGHBOURS = 8
# The SD of the log area that a shape other than the Gaussian adds, by simulation with several centres.
_SHAPE_ERROR = 0.08
# A share for new sites that is below this changes no area by more than 1%.
_SLIGHT = 0.002
# No range is narrower than a centimetre, or on a plain plane than this share of its coordinates.
_LEAST_METRES, _LEAST_SHARE = 0.01, 1e-9


def home_ranges(
    fit: TrackFit,
    levels: Sequence[float],
    window: Window | None = None,
    seed: int = 0,
    new_sites: float = NEW_SITES,
) -> Iterator[Range]:
    """One for each window that holds a fix, or one for the whole track."""
    track, time = fit.track, np.unique(fit.track.time)
    cut = list(periods(track, time, window))
    overall = _thinned(time)
    own = [overall if window is None else _thinned(time[period.rows]) for period in cut]
    drawn = _Drawn(fit, overall, own, seed)
    # A window may be too short to show how long a crossing takes, so the whole track lends its timescale.
    whole = None if window is None else Residence.of(drawn.middling(*overall, levels)[1])
    for period, (times, weights) in zip(cut, own, strict=True):
        blank = Range(track.id, "home range", period.ends, levels)
        if len(times) < _FEWEST_FIXES:
            needed = f"A home range needs fixes at {_FEWEST_FIXES} or more times"
            yield replace(blank, message=f"{needed}, and this has {len(times)}.")
        else:
            chart, series, spread = drawn.middling(times, weights, levels)
            residence = Residence.of(series, whole)
            mixture = replace(KernelMixture.fitted(chart, series, residence, new_sites), barrier=fit.barrier)
            yield _filled(blank, track, series, residence, mixture, spread)


def _thinned(time: Floats) -> tuple[Floats, Floats]:
    """The times to use, and the share of the whole that each stands for."""
    rows, weights = evenly(time_weights(time) if len(time) > 1 else np.ones(1), _MOST_POSITIONS)
    return time[rows], weights


class _Drawn:
    """Posterior paths, at all the times that any period uses."""

    def __init__(
        self, fit: TrackFit, overall: tuple[Floats, Floats], own: Sequence[tuple[Floats, Floats]], seed: int
    ) -> None:
        self.track, self.rng = fit.track, fit.track.generator(seed)
        self.time = np.unique(np.concatenate([times for times, _ in (overall, *own)]))
        self.paths = np.concatenate([batch.points for batch in draw_batches(fit, self.time, _DRAWS, seed)])
        if (
            np.ptp(_log_areas(self._at(overall[0])[:_FEW_DRAWS], overall[1], LEVELS), axis=0).max()
            < _AGREEMENT
        ):
            self.paths = self.paths[:_FEW_DRAWS]

    def middling(
        self, time: Floats, weights: Floats, levels: Sequence[float]
    ) -> tuple[Chart, Series, Floats]:
        """The path whose areas are nearest the medians, and at each level the SD of the paths' log areas."""
        paths = self._at(time)
        usual, asked = np.hsplit(_log_areas(paths, weights, [*LEVELS, *levels]), [len(LEVELS)])
        path = paths[((usual - np.median(usual, axis=0)) ** 2).sum(axis=1).argmin()]
        ground = ground_of(self.track, time, path)
        chart = Chart.around(ground)
        least = _LEAST_METRES if chart.earth else _LEAST_SHARE * (np.abs(ground).max() or 1.0)
        points = chart.place(ground) + least * self.rng.standard_normal(2 * len(time)).view(complex)
        return chart, Series(time, points, weights), asked.std(axis=0, ddof=1)

    def _at(self, time: Floats) -> Points:
        return self.paths[:, np.searchsorted(self.time, time)]


def _log_areas(paths: Points, weights: Floats, levels: Sequence[float]) -> Floats:
    """(paths, levels), up to a constant: the ground about each position, summed from the most crowded up."""
    found = []
    for path in paths:
        places = np.column_stack([path.real, path.imag])
        ground = KDTree(places, balanced_tree=False).query(places, [min(_NEIGHBOURS + 1, len(path))])[0]
        ground = np.ravel(ground) ** 2
        order = np.argsort(ground / weights)
        found.append(np.interp(np.array(levels), weights[order].cumsum(), ground[order].cumsum()))
    return np.asarray(np.log(np.maximum(found, 1e-300)))


def _filled(
    blank: Range, track: Track, series: Series, residence: Residence, mixture: KernelMixture, spread: Floats
) -> Range:
    contours = contours_of(mixture, blank.levels)
    # The allowance for new sites may prove to be none, so the lower end does without it.
    seen = (
        contours_of(replace(mixture, new_share=0.0), blank.levels)
        if mixture.new_share > _SLIGHT
        else contours
    )
    area, seen_area = (np.array([contour.area for contour in each]) for each in (contours, seen))
    reaches = np.log(residence.area_factors((_SHAPE_ERROR * (1 - mixture.gaussian_share)) ** 2))
    below, above = np.exp(np.hypot(reaches[:, None], Z_95 * spread))
    doubt, effective, rough = (
        doubt_about_residence(series, residence, track.clock),
        residence.effective_fixes,
        "",
    )
    if effective < _FEW_EFFECTIVE_FIXES:
        amount = "one effective fix" if effective < 2 else f"{effective:.0f} effective fixes"
        rough = f"It holds only about {amount}, as the range was crossed so few times. The area is rough."
    return replace(
        blank,
        message=f"{doubt} {rough}".strip(),
        source=mixture,
        contours=contours,
        effective_fixes=effective,
        bounds=np.array([np.minimum(area, seen_area) / below, area * (math.inf if doubt else above)]),
        moments=mixture.moments,
    )
