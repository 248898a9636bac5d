"""The clock of a model that moves in even steps."""

import numpy as np

from truepath.arrays import Floats
from truepath.errors import TrackError
from truepath.tracks.measurements import typical

# A tag on a schedule takes a varying time to get each fix. This share of a step is forgiven.
_JITTER = 0.1


class EvenSteps:
    """Numbers each fix's step. Fixes may be missing or repeated."""

    def __init__(self, time: Floats) -> None:
        intervals = np.diff(time)
        usual = typical(intervals)
        shortest = intervals[intervals > _JITTER * usual].min(initial=usual)
        # Whole-numbered times are step numbers already, however many of them are missing.
        for guess in (usual, shortest, *([1.0] if (time % 1 == 0).all() else [])):
            counts = np.rint(intervals / guess)
            few = (counts > 0) & (counts <= 3)
            self.step = float(intervals[few].sum() / counts[few].sum()) if few.any() else guess
            counts = np.rint(intervals / self.step)
            if (np.abs(intervals / self.step - counts) <= _JITTER * (1 + 0.01 * counts)).all():
                break
        else:
            raise TrackError("This model needs evenly spaced fixes, and these are not. Use ctcrw instead.")
        self.time = time
        self.numbers: Floats = np.concatenate([[0.0], counts.cumsum()])

    def __call__(self, time: Floats) -> Floats:
        """Times as step numbers, with fractions between steps."""
        inside = np.clip(time, self.time[0], self.time[-1])
        numbers: Floats = np.interp(inside, self.time, self.numbers) + (time - inside) / self.step
        return numbers.round(9)
