"""Home ranges: where an animal will be in the long run.

They are made from posterior draws at the times of the fixes. Draws have the spread of the true positions,
where the fixes have more and the best positions less. Between fixes they would add only a model's guess.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from truepath.analysis.ranges.density import Chart
from truepath.analysis.ranges.estimate import Period, Range, contours_of, ground_of, periods
from truepath.analysis.ranges.kernels import NEW_SITES, KernelMixture
from truepath.analysis.ranges.residence import Residence, Series, doubt_about_residence, evenly, time_weights
from truepath.analysis.windows import Window
from truepath.arrays import Floats
from truepath.inference.fits.base import TrackFit
from truepath.tracks import Track

# The work grows as the square of the positions, and more than these add nothing that shows.
_MOST_POSITIONS = 1000
_FEWEST_FIXES = 5
_FEW_EFFECTIVE_FIXES = 5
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
    track, rng = fit.track, fit.track.generator(seed)
    time = np.unique(track.time)
    path = fit.paths(time, 1, rng).points[0]

    def sample(rows: slice) -> tuple[Chart, Series]:
        kept, weights = evenly(time_weights(time[rows]), _MOST_POSITIONS)
        ground = ground_of(track, time[rows][kept], path[rows][kept])
        chart = Chart.around(ground)
        least = _LEAST_METRES if chart.earth else _LEAST_SHARE * (np.abs(ground).max() or 1.0)
        points = chart.place(ground) + least * rng.standard_normal(2 * len(kept)).view(complex)
        return chart, Series(time[rows][kept], points, weights)

    # A window may be too short to show how long a crossing takes, so the whole track lends its timescale.
    whole = None if window is None else Residence.of(sample(slice(None))[1])
    for period in periods(track, time, window):
        if (count := len(time[period.rows])) < _FEWEST_FIXES:
            message = f"A home range needs fixes at {_FEWEST_FIXES} or more times, and this has {count}."
            yield Range(track.id, "home range", period.ends, levels, message)
        else:
            chart, series = sample(period.rows)
            residence = Residence.of(series, whole)
            yield _range(
                track,
                period,
                levels,
                series,
                residence,
                KernelMixture.fitted(chart, series, residence, new_sites),
            )


def _range(
    track: Track,
    period: Period,
    levels: Sequence[float],
    series: Series,
    residence: Residence,
    mixture: KernelMixture,
) -> Range:
    effective = residence.effective_fixes
    factors: Floats = residence.area_factors((_SHAPE_ERROR * (1 - mixture.gaussian_share)) ** 2)
    if doubt := doubt_about_residence(series, residence, track.clock):
        factors[1] = math.inf
    rough = ""
    if effective < _FEW_EFFECTIVE_FIXES:
        amount = "one effective fix" if effective < 2 else f"{effective:.0f} effective fixes"
        rough = f"It holds only about {amount}, as the range was crossed so few times. The area is rough."
    seen = contours_of(replace(mixture, new_share=0.0), levels) if mixture.new_share > _SLIGHT else None
    return Range(
        track.id,
        "home range",
        period.ends,
        levels,
        message=f"{doubt} {rough}".strip(),
        source=mixture,
        contours=contours_of(mixture, levels),
        effective_fixes=effective,
        factors=factors,
        moments=mixture.moments,
        seen_areas=None if seen is None else np.array([contour.area for contour in seen]),
    )
