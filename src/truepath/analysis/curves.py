"""Distance along the curved path, which straight steps understate.

If velocity is forgotten over a time τ, as in ctmm's and crawl's models, then straight steps of h measure the
share g(h/τ) of the true distance, where g(x)² = 2 (x − 1 + exp(−x)) / x². So the distance that is lost by
taking every second point gives τ, and τ gives the distance that the steps themselves have lost.

That extrapolates below the interval between fixes, where no fix can check it. The loss grows as h under this
law, as h² on a path of smooth arcs, and as about √h on a rough one. The interval spans all three.
"""

import numpy as np

from truepath.analysis.measures import Interval, interval
from truepath.arrays import Floats
from truepath.tracks.paths import Paths

# Fixes further apart than this many τ do not resolve velocity.
_SPARSEST = 3.0
_FEWEST_STEPS = 10
# Where the loss grows as h to the power p, it is 1 / (2^p − 1) times the further loss from h to 2h.
_SMOOTH, _ROUGH = 1 / (2**2 - 1), 1 / (2**0.5 - 1)


def chord_share(x: Floats) -> Floats:
    """The root mean square of a straight step's length over the path's, for steps of x times τ."""
    return np.asarray(np.sqrt(2 * (x + np.expm1(-x))) / x)


def curved_distance(paths: Paths, straight: Interval) -> Interval:
    """From draws at the usual interval between fixes, and their distance. NaN without velocity."""
    steps, counted = np.diff(paths.points), paths.grid.counted
    pairs = counted[1:] & counted[:-1]
    direct = np.abs(steps[:, 1:] + steps[:, :-1]) @ pairs
    bent = (np.abs(steps[:, 1:]) + np.abs(steps[:, :-1])) @ pairs
    x = np.geomspace(_SPARSEST, 1e-4, 200)
    kept = chord_share(2 * x) / chord_share(x)
    if pairs.sum() < _FEWEST_STEPS or not direct.sum() > kept[0] * bent.sum():
        return Interval(*np.full((3, 1), np.nan))
    # A draw that never moves, to the last digit, has no bends.
    straightness = np.divide(direct, bent, np.ones(len(bent)), where=bent > 0)
    gain = interval(1 / np.interp(straightness, kept, chord_share(x)))
    least = max(float(gain.low), 1.0)
    return Interval(
        straight.estimate * gain.estimate, straight.low * least**_SMOOTH, straight.high * gain.high**_ROUGH
    )
