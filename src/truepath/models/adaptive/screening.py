"""A first look at the fixes, before any model: which are out of reach, and how far the animal steps.

A filter that merges its hypotheses cannot hold a run of wild fixes open against a real journey. So the
gross cases are settled first, by the Viterbi algorithm on a prior for speed alone. Dropping fixes saves
nothing on a straight flight, however fast, so only detours are ever dropped.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from truepath.arrays import Flags, Floats, Integers, Points, running_median
from truepath.kalman.compiling import compiled
from truepath.models.adaptive import constants
from truepath.tracks.measurements import Measurements, typical

_LONGEST_RUN, _NEIGHBOURS = 24, 4


class Outline(NamedTuple):
    dropped: Flags
    guide: Points  # a running median of the other fixes
    leaps: Floats  # the variance of a leap to each fix
    abrupt: Floats  # the step to each fix over the one beside it, if it is long; otherwise 0
    slow: float  # rough SDs of a step of one usual interval
    fast: float
    reach: float  # how far off a wild fix falls

    @classmethod
    def of(cls, stated: Measurements, error: Floats, interval: float, on_ground: bool) -> Self:
        """`error` is each fix's usual SD."""
        dropped = _out_of_reach(stated.time, stated.position, error, on_ground)
        kept, error = stated.take(~dropped), error[~dropped]
        x, y = running_median(kept.table[:2])
        guide, per = x + 1j * y, np.maximum(kept.intervals / interval, 0.5) ** -0.5
        steps, strides = (np.abs(np.diff(each)) * per for each in (kept.position, guide))
        slack, precise = constants.SLACK * (error[1:] + error[:-1]) * per, kept.scaled[1:] & kept.scaled[:-1]

        short, long = _quantile(steps[steps > 0] if steps.any() else error, [0.1, 0.9])
        # The guide misses a trip that holds a single fix, which precise fixes show if it happens twice.
        often = max(min(0.995, 1 - 2 / len(steps)), 0)
        fastest = _quantile(strides, 0.998), _quantile((steps - slack) * precise, often)
        slow, fast = short * (0.3 if stated.scaled.all() else 0.1), 0.55 * max(long, *fastest)

        leaps = np.zeros(len(stated))
        leaping = strides - slack > fast * np.where(precise, constants.LEAP_STEPS, constants.ARGOS_LEAP_STEPS)
        leaps[np.flatnonzero(~dropped)[1:]] = leaping * (strides / per) ** 2 / 2
        abrupt, padded = np.zeros(len(stated)), np.pad(steps, 1, "edge")
        beside, sure = np.minimum(padded[2:], padded[:-2]), steps - slack
        abrupt[np.flatnonzero(~dropped)[1:]] = (
            sure * (sure > fast / 4) / (beside + slack / constants.SLACK + 1e-300)
        )
        reach = max(
            constants.WILD_STEPS * fast,
            constants.WILD_ERRORS * typical(error * np.sqrt(kept.minor / kept.major)),
        )
        return cls(
            dropped,
            np.interp(stated.time, kept.time, guide),
            leaps,
            abrupt,
            float(slow),
            float(fast),
            float(reach),
        )

    def wild_densities(self, stated: Measurements, interval: float) -> Floats:
        """Of each fix, were it wild: even over the logarithm of its distance, through three decades.

        A wild fix is a detour, so one that lies near the running median of its neighbours is never wild.
        """
        x, y = running_median(stated.table[:2], _NEIGHBOURS)
        detour = np.maximum(np.abs(stated.position - self.guide), np.abs(stated.position - (x + 1j * y))) ** 2
        # After a silence or a stride wild fixes spread as widely as sound ones, or a filter that had lost
        # the animal would never find it again.
        stride = np.abs(np.diff(self.guide, prepend=self.guide[0]))
        spread = detour + stride**2 + self.reach**2 * np.append(1, stated.intervals / interval).clip(min=1)
        density = detour / spread ** (1 + stated.axes / 2) / (3 * math.log(10))
        return np.asarray(
            density * (detour > (constants.LEAST_DETOUR * self.fast) ** 2) + 1e-60 * self.dropped
        )

    def take(self, rows: Integers) -> Self:
        """With a leap wherever rows are skipped."""
        guide, leaps, joins = self.guide[rows], self.leaps[rows], np.flatnonzero(np.diff(rows) > 1) + 1
        leaps[joins] = np.abs(guide[joins] - guide[joins - 1]) ** 2 + self.reach**2
        return self._replace(dropped=self.dropped[rows], guide=guide, leaps=leaps, abrupt=self.abrupt[rows])


def _quantile(values: Floats, shares: float | list[float]) -> Floats:
    return np.asarray(np.quantile(values, shares, method="lower"))


def _out_of_reach(time: Floats, position: Points, error: Floats, on_ground: bool) -> Flags:
    """Without metres and hours, speed is judged by the track's own."""
    steps, intervals = np.abs(np.diff(position)), np.diff(time)
    slack = constants.SLACK * (error + typical(steps) / 2)
    shortest = typical(intervals) / 10
    speeds = np.maximum(steps - slack[1:] - slack[:-1], 0) / (intervals + shortest)
    sustained = sliding_window_view(speeds, 3).min(axis=1).max() if len(speeds) > 3 else 0.0
    top = constants.SPRINT * sustained
    top = np.clip(top, *constants.TOP_SPEEDS) if on_ground else max(top, typical(slack) / shortest)
    if speeds.max() < top:
        return np.zeros(len(time), bool)
    return _dropped(time, position, slack, shortest, float(top))


@compiled
def _dropped(time: Floats, position: Points, slack: Floats, shortest: float, top: float) -> Flags:
    count = len(time)
    longest = min(_LONGEST_RUN, (count - 1) // 2)
    # The least cost of the fixes up to each kept one, and the kept fix before it. One more ends the track.
    cost, before = np.empty(count + 1), np.empty(count + 1, np.int64)
    for i in range(count + 1):
        cost[i] = 1e300
        for j in range(max(i - longest - 1, -1), i):
            skipped = i - j - 1
            total = constants.RUN_COST * (skipped > 0) + constants.DROP_COST * skipped
            if j >= 0:
                total += cost[j]
            if j >= 0 and i < count:
                reach = max(abs(position[i] - position[j]) - slack[i] - slack[j], 0.0)
                ratio = reach / (time[i] - time[j] + shortest) / top
                total += min(math.log1p(ratio**8), constants.CARRY_COST)
            if total < cost[i]:
                cost[i], before[i] = total, j
    dropped, kept = np.ones(count, np.bool_), before[count]
    while kept >= 0:
        dropped[kept], kept = False, before[kept]
    return dropped
