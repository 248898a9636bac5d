"""Long silences, which cut a track into segments. They mask output, and change no estimate."""

from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Floats, Integers
from truepath.tracks.clock import Clock, Duration
from truepath.tracks.measurements import typical

SHORTEST_GAP_HOURS = 7 * 24
SHORTEST_GAP_INTERVALS = 20


class Segments(NamedTuple):
    first: Floats  # the time of each segment's first fix
    last: Floats

    @classmethod
    def of(cls, time: Floats, clock: Clock, gap: Duration | None = None) -> Self:
        """Cut at silences longer than `gap`. Numeric time has no days, so by default it is not cut."""
        if gap is None and not clock.calendar:
            return cls(time[:1], time[-1:])
        intervals = np.diff(time)
        usual = max(SHORTEST_GAP_HOURS, SHORTEST_GAP_INTERVALS * typical(intervals))
        cuts = np.flatnonzero(intervals > (usual if gap is None else clock.span(gap)))
        return cls(time[np.append(0, cuts + 1)], time[np.append(cuts, -1)])

    def number(self, time: Floats) -> Integers:
        """Each time's segment, counted from 1, or 0 in a gap and outside the track."""
        number = np.searchsorted(self.first, time, side="right")
        return np.where(time <= self.last[number - 1], number, 0)
