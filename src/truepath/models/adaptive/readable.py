"""The adaptive model's parameters as quantities that an ecologist can read."""

import numpy as np

from truepath.arrays import Floats
from truepath.models import Parameter
from truepath.models.adaptive.course import COPYING, SCALED
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.parameters import Column, logistic

# The share of the time for which the animal is slower than each.
_PACES = {"sigma_slow": 0.1, "sigma_usual": 0.5, "sigma_fast": 0.9}


def readable(model: AdaptiveModel, values: Floats) -> dict[Parameter, Floats]:
    """Each quantity for every row of values."""
    ladder, found = model.ladder(values), {}
    order = np.argsort(ladder.step, axis=1)
    sizes, shares = (np.take_along_axis(each, order, axis=1) for each in (np.log(ladder.step), ladder.share))
    slower = shares.cumsum(axis=1) - shares / 2
    for name, share in _PACES.items():
        climbed = ((share - slower[:, :-1]) / np.diff(slower)).clip(0, 1)
        step = np.exp(sizes[:, 0] + (climbed * np.diff(sizes)).sum(axis=1))
        found[Parameter(name, "scale", length_power=1, time_power=-0.5)] = step / np.sqrt(model.interval)
    found[Parameter("bout", "scale", time_power=1)] = model.interval * np.exp(-values[:, Column.SWITCHING])
    travel = ladder.share * ladder.speed
    memory = np.exp(-(travel * np.log(ladder.rate)).sum(axis=1) / travel.sum(axis=1))
    found[Parameter("heading_memory", "scale", time_power=1)] = model.interval * memory
    if (model.errors.group == SCALED).any():
        tau = np.hypot(np.exp(values[:, Column.TAU]), model.least_tau)
        found[Parameter("tau", "scale", length_power=int(model.told.tau_is_length))] = tau
    if (model.errors.group == COPYING).any():
        found[Parameter("argos_scale", "scale")] = np.exp(values[:, Column.ARGOS_SCALE])
        found[Parameter("copying", "fraction")] = logistic(values[:, Column.COPYING]).round(12)
    return found
