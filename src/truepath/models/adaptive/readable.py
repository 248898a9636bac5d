"""The adaptive model's parameters as quantities that an ecologist can read."""

import numpy as np

from truepath.arrays import Floats
from truepath.models import Parameter
from truepath.models.adaptive import movement
from truepath.models.adaptive.errors import COPYING, SCALED
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.parameters import Column, logistic

# The share of the time for which the animal is slower than each.
_PACES = {"sigma_slow": 0.1, "sigma_usual": 0.5, "sigma_fast": 0.9}


def readable(model: AdaptiveModel, values: Floats) -> dict[Parameter, Floats]:
    """Each quantity for every row of values."""
    levels, found = model.levels(values), {}
    order = np.argsort(levels.step, axis=1)
    sizes, shares = (np.take_along_axis(each, order, axis=1) for each in (np.log(levels.step), levels.share))
    slower = shares.cumsum(axis=1) - shares / 2
    for name, share in _PACES.items():
        climbed = ((share - slower[:, :-1]) / np.diff(slower)).clip(0, 1)
        step = np.exp(sizes[:, 0] + (climbed * np.diff(sizes)).sum(axis=1))
        found[Parameter(name, "scale", length_power=1, time_power=-0.5)] = step / np.sqrt(model.interval)
    changes = -(levels.share * np.diagonal(levels.flow, axis1=1, axis2=2)).sum(axis=1)
    found[Parameter("bout", "scale", time_power=1)] = model.interval / changes
    travel = levels.share * levels.motions[:, 0, :, movement.SPEED]
    memory = np.exp(
        -(travel * np.log(levels.motions[:, 0, :, movement.FORGETTING])).sum(axis=1) / travel.sum(axis=1)
    )
    found[Parameter("heading_memory", "scale", time_power=1)] = model.interval * memory
    if (scaled := model.errors.group == SCALED).any():
        # The whole error, with its slow part.
        slow = (
            np.median(model.errors.slow.drift.imag[scaled])
            * (not model.errors.slow.is_rounding)
            / model.errors.usual_stated
        )
        tau = np.hypot(np.exp(values[:, Column.TAU]), slow * model.errors.drift_size(values))
        found[Parameter("tau", "scale", length_power=int(model.tau_is_length))] = tau
    if (model.errors.group == COPYING).any():
        found[Parameter("argos_scale", "scale")] = np.exp(values[:, Column.STATED_SCALE])
        found[Parameter("copying", "fraction")] = logistic(values[:, Column.COPYING]).round(12)
    return found
