"""Where the search for the parameters starts.

The posterior can have several optima, each a different story about the animal. A story here gives new values
to some parameters. Eight cost no more to try than one.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from truepath.arrays import Floats
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.parameters import Column as C

type Story = Mapping[C, float]

_STEPS = (C.SLOW, C.MIDDLE, C.FAST)
# An error this many prior SDs above the usual one may be movement.
_LARGE_ERROR = 2.1
# Likewise for the share of wild fixes, which a single one raises by about this much.
_MANY_WILD = 0.5


def first_guess(model: AdaptiveModel) -> Floats:
    """The best of a few kinds of animal, each given as its shifts from the prior's mean."""
    mean = model.prior.mean
    steady = {
        step: mean[C.FAST] - mean[step] - less for step, less in zip(_STEPS, (1.2, 1.0, 0.8), strict=True)
    }
    smooth = {C.DIRECTED: 3.0, C.FORGETTING: -1.5}
    two_paces = {C.SKIPPING: 3.0, C.SWITCHING: -1.0, C.BULGE: 2.0, C.TILT: -1.0}
    kinds: dict[str, Story] = {
        "usual": {},
        "traveller": smooth | {C.PULL: -2},
        "migrant": smooth | two_paces | {C.SWITCHING: -2.5, C.SLOW: 1, C.PULL: -2, C.TILT: 0},
        "wanderer": steady,
        "cruiser": steady | smooth | {C.PULL: -2},
        "resident": steady | {C.PULL: 2.5, C.PULL_SLOPE: 0.5, C.SETTLING: -2, C.HOMING: 2, C.WANDER: -1},
        "commuter": two_paces | {C.HOMING: 4, C.SETTLING: -2, C.FOLLOW: -4, C.WANDER: -4},
        "under canopy": smooth | {C.TAU: 1.4, C.SLOW: -1, C.MIDDLE: -1, C.FAST: -0.7},
    }
    return _best(model, mean, [{each: mean[each] + kind[each] for each in kind} for kind in kinds.values()])


def rivals(model: AdaptiveModel, values: Floats) -> Iterator[Floats]:
    """Where the errors came out large, often large or wild, starts from which they are movement instead."""
    mean, sd = model.prior
    large = values > mean + _LARGE_ERROR * sd
    if large[C.TAU]:
        roams = dict.fromkeys(_STEPS, values[C.TAU] + np.log(1.3 * model.errors.usual_stated))
        roams |= {C.PULL_SLOPE: 0.0, C.FOLLOW: -5.0, C.SETTLING: -4.0, C.WANDER: -4.5, C.FORGETTING: 1.5}
        yield _best(model, mean, [roams | {C.PULL: pull, C.HOMING: pull} for pull in (0.0, 0.7, 1.4)])
    if values[C.WILD] > mean[C.WILD] + _MANY_WILD * sd[C.WILD] and sd[C.TAU]:
        # Lone far fixes are short trips, on a top level that is seldom used.
        trips = {C.WILD: mean[C.WILD], C.TAILS: mean[C.TAILS], C.BULGE: -0.5, C.TILT: values[C.TILT] - 0.5}
        yield _best(model, values, [trips | {C.FAST: values[C.FAST] + more} for more in (1.0, 1.5, 2.0)])
    if large[C.TAILS]:
        # The fastest levels lose their heading within an interval or two, as a bird does when it circles.
        twists = {
            C.TAILS: mean[C.TAILS],
            C.FORGETTING_SLOPE: -values[C.FORGETTING],
            C.TILT: 0.0,
            C.BULGE: 0.0,
        }
        yield _best(model, values, [twists | {C.FAST: mean[C.FAST] + more} for more in (0.0, 0.5, 1.0)])


def second_guess(model: AdaptiveModel, values: Floats) -> Floats:
    """The best of these values and of some along ridges, which small steps follow slowly."""
    noisier = [
        {C.DIRECTED: 5.0, C.TAU: values[C.TAU] + more} | {step: values[step] - more / 2 for step in _STEPS}
        for more in (0.0, 0.15, 0.3, 0.5)
    ]
    faithful = {C.WANDER: -8.0, C.FOLLOW: -8.0, C.SETTLING: -5.0}
    return _best(
        model, values, [{}, {C.SLEEPING: 2.0}, *noisier, faithful, faithful | {C.HOMING: 3.0, C.WILD: -9.0}]
    )


def _best(model: AdaptiveModel, values: Floats, stories: Sequence[Story]) -> Floats:
    rows = np.array([[story.get(column, values[column]) for column in C] for story in stories])
    rows = np.where(model.prior.sd > 0, rows, values)
    return np.asarray(rows[model.log_posterior(rows).argmax()])
