"""Spans of nearly one length, which share a row in the tables of steps and of switches."""

from functools import cached_property

import numpy as np

from truepath.arrays import Floats, Integers

Binned = tuple[Floats, Integers]

# While parameters are sought, spans within 4% of each other share one row of the table of steps.
_STEP_BIN, _SWITCH_BIN = 0.04, 0.25
# Otherwise only those that differ by the clock's rounding do.
_ROUNDING = 1e-9


class SpanBins:
    def __init__(self, spans: Floats) -> None:
        self.spans = spans

    def steps(self, exact: bool) -> Binned:
        return self.distinct if exact else self._alike

    @cached_property
    def distinct(self) -> Binned:
        return _binned(self.spans, _ROUNDING)

    @cached_property
    def switches(self) -> Binned:
        padded = np.pad(self.spans, 1, "edge")
        return _binned((padded[1:] + padded[:-1]) / 2, _SWITCH_BIN)

    @cached_property
    def _alike(self) -> Binned:
        # Where spans come in few sizes they are kept apart, as a second in twenty matters to a fast animal.
        fine = _binned(self.spans, _STEP_BIN / 40)
        return fine if len(fine[0]) <= 100 else _binned(self.spans, _STEP_BIN)


def _binned(spans: Floats, width: float) -> Binned:
    """The mean of each bin of equal relative width, and each span's bin."""
    _, bins = np.unique(np.floor(np.log(spans + 1e-9) / width + 0.382), return_inverse=True)
    return np.bincount(bins, spans) / np.bincount(bins), bins
