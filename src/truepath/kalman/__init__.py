"""The Kalman core: likelihood, smoother and path draws for a position and a velocity on two axes.

It takes arrays, and knows no model. Both axes follow the same law and meet only in the fixes' error
ellipses. A track on one axis is one whose northings are all zero and whose errors are round.

Its inputs are:

- `steps`, of shape (5, k): drift, decay, q_pp, q_pv, q_vv. Over a step, (position, velocity) is
  multiplied by [[1, drift], [0, decay]] and gains noise of covariance [[q_pp, q_pv], [q_pv, q_vv]].
  A stationary process has a sixth row, the retention, which takes the place of that 1. Any transition with
  real eigenvalues has this form, for a suitable choice of what is called velocity.
- a `Timeline`, which says which step leads to each time and what was measured there.
- `settings`: the multipliers of the noise and of the errors, and the start (see `Settings`).
"""

from truepath.kalman.backward import draw_paths, smooth_into
from truepath.kalman.centring import score_about_centre
from truepath.kalman.forward import FIXED, SCALED, UNSEEN, Settings, Timeline, filter_states, named
from truepath.kalman.scoring import score

__all__ = [
    "FIXED",
    "SCALED",
    "UNSEEN",
    "Settings",
    "Timeline",
    "draw_paths",
    "filter_states",
    "named",
    "score",
    "score_about_centre",
    "smooth_into",
]
