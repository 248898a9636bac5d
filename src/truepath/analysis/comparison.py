"""Which model forecasts one animal's fixes best.

The score is the log density of each fix given those before it. Models spend different numbers of fixes on
their start, so only the fixes that all of them forecast are counted. The parameters have seen the whole
track, so each costs one unit of the total, as in Akaike's criterion.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from truepath.inference.fits.base import TrackFit


class Score(NamedTuple):
    model: str
    score: float = np.nan  # for each fix; higher is better
    difference: float = np.nan  # from the best model's
    standard_error: float = np.nan  # of that difference
    fixes: int = 0
    parameters: int = 0
    message: str = ""


def scores(fits: Sequence[TrackFit]) -> list[Score]:
    """Fits of one track, from the best to the worst."""
    densities = np.array([fit.forecasts().log_density for fit in fits])
    densities = densities[:, ~np.isnan(densities).any(axis=0)]
    count = densities.shape[1]
    if count < 2:
        return [Score(fit.model_name, message="There are too few fixes to compare models.") for fit in fits]
    sizes = np.array([fit.free_parameters for fit in fits])
    means = densities.mean(axis=1) - sizes / count
    order = np.argsort(-means, kind="stable")
    errors = (densities - densities[order[0]]).std(axis=1, ddof=1) / np.sqrt(count)
    return [
        Score(fits[i].model_name, means[i], means[i] - means[order[0]], errors[i], count, int(sizes[i]))
        for i in order
    ]
