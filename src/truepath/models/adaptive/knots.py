"""How time is divided into spans, in each of which the level is constant. Never by the times asked for."""

from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Flags, Floats, Integers
from truepath.models.adaptive import constants

# Where a span lies in a silence that the animal may sleep through: outside one, first, second, later, last,
# or just after.
AWAKE, FIRST, SECOND, INNER, LAST, AFTER = range(6)
_SILENT = np.array([0, 2, 1, 1, 2, 0])
_TABLE_ROWS = 100, 300


class Bins(NamedTuple):
    """Spans of one kind and about one length share a row of a table."""

    spans: Floats  # each bin's mean, in usual intervals
    kinds: Integers
    at: Integers  # the bin of the span that ends at each knot; one past the last for the first knot

    @classmethod
    def of(cls, spans: Floats, kinds: Integers, width: float) -> Self:
        """`width` is relative. The offset keeps round spans off the edges."""
        cells = np.floor(np.log(spans + 1e-9) / width + 0.382).astype(np.int64)
        keys, bins = np.unique(cells * (AFTER + 1) + kinds, return_inverse=True)
        return cls(
            np.bincount(bins, spans) / np.bincount(bins), keys % (AFTER + 1), np.append(len(keys), bins)
        )


class Knots(NamedTuple):
    time: Floats  # on the track's clock
    of_fix: Integers
    silent: Integers  # of the span to each knot: 1 in a silence that may be slept through, 2 at its ends
    steps: Bins
    switches: Bins

    @classmethod
    def of(cls, fixes: Floats, interval: float, abrupt: Floats, may_sleep: bool) -> Self:
        lengths = np.diff(fixes) / interval
        counts = np.minimum(lengths + 0.501, 2 * np.sqrt(lengths)).clip(1, constants.MOST_SPANS)
        counts = np.maximum(counts, abrupt[1:].clip(max=constants.MOST_ABRUPT_SPANS)).astype(np.int64)
        of_fix = np.append(0, counts.cumsum())
        # A long silence has a span of one interval at each end, for arriving and for leaving.
        long = np.flatnonzero((counts > 3) & (lengths > 1.3 * counts))
        anchors = np.concatenate([of_fix, of_fix[long] + 1, of_fix[long + 1] - 1])
        times = np.concatenate([fixes, fixes[long] + interval, fixes[long + 1] - interval])
        time = np.interp(np.arange(of_fix[-1] + 1), np.sort(anchors), np.sort(times))

        phases = _phases(of_fix, may_sleep & (lengths > constants.SHORTEST_SLEEP))
        spans, silent = np.diff(time) / interval, _SILENT[phases]
        # The narrowest bins that keep the table of steps short.
        for width in (1e-6, 1e-3, 5e-3, 0.02, 0.04, 0.08):
            steps = Bins.of(spans, silent[1:], width)
            if len(steps.spans) <= np.clip(len(spans) // 20, *_TABLE_ROWS):
                break
        # A switch covers the time from the middle of one span to the middle of the next.
        switches = Bins.of((spans + np.append(spans[0], spans[:-1])) / 2, phases[1:], 0.25)
        return cls(time, of_fix, silent, steps, switches)


def _phases(of_fix: Integers, silences: Flags) -> Integers:
    phases = np.concatenate([[AWAKE], np.repeat(INNER * silences, np.diff(of_fix)), [AWAKE]])
    starts, ends = of_fix[:-1][silences], of_fix[1:][silences]
    phases[ends + 1], phases[ends] = AFTER, LAST
    phases[starts + 1], phases[starts + 2] = FIRST, SECOND
    return np.asarray(phases[:-1])
