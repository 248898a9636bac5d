"""What the times and the classes of the fixes say about behaviour, apart from their positions.

Each cue shifts the odds of the slow levels against the fast ones, by an amount that is a parameter.
"""

import numpy as np

from truepath.arrays import Floats
from truepath.models.adaptive import constants

CUES = 6
RHYTHM, SILENCE, GOOD_FIXES = slice(0, 4), 4, 5


def cues_of(knots: Floats, fix_times: Floats, interval: float, goodness: Floats) -> Floats:
    """(knots, CUES), for the span that ends at each. Times are in hours."""
    starts = np.append(knots[0], knots[:-1])
    middles, cycles = (starts + knots) / 2, np.array([1, 2]) / 24
    cues = np.empty((len(knots), CUES))
    # The first two harmonics of the day, averaged over the span.
    phase = np.exp(2j * np.pi * np.outer(middles, cycles)) * np.sinc(np.outer(knots - starts, cycles))
    cues[:, RHYTHM] = phase.view(float)
    # Silence says nothing of its own ends: a seal is back on its rock by the time that it is heard again.
    after = np.searchsorted(fix_times, middles).clip(1, len(fix_times) - 1)
    apart = np.array([starts - fix_times[after - 1], fix_times[after] - knots])
    near = 1 / (1 + (apart / (constants.SILENCE_ONSET * interval)) ** 2)
    cues[:, SILENCE] = 1 - near.max(axis=0)
    cues[:, GOOD_FIXES] = (near * goodness[[after - 1, after]]).sum(axis=0) / np.maximum(near.sum(axis=0), 1)
    cues[:, SILENCE:] -= cues[:, SILENCE:].mean(axis=0)
    return cues
