"""Every fix's error as a mixture of Gaussian parts, so that an outlier can claim a wide one.

All fixes have three parts that take the stated error as it is, then three and nine times as wide.
An Argos fix has four more, from the copying model. One more choice, that the fix is wild and says
nothing, is added by the kernels.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Flags, Floats, Integers
from truepath.models.adaptive.course import COPYING, SCALED, STATED
from truepath.models.adaptive.parameters import Column, logistic
from truepath.tracks import Track
from truepath.tracks.measurements import Measurements, error_table
from truepath.tracks.quality import NO_CLASS, Sensor
from truepath.tracks.sensors import argos

_WIDTHS = np.array([1.0, 3.0, 9.0])
_STATED_SHARES = np.array([0.9, 0.09, 0.01])
# For an Argos fix that copies nothing, or copies a fix that the file has lost.
_LONE_WIDTHS, _LONE_SHARES = np.array([1.0, 4.0, 1.0]), np.array([0.9, 0.1, 0.0])
_LEAST_ARGOS_ERROR = 100.0


class Parts(NamedTuple):
    """Each array starts (fixes, parts)."""

    table: Floats  # a measurement as the core takes it, then the part's share times its Jacobian
    trust: Floats  # with one more column, for a wild fix
    along: Floats  # the stretch that undid the copying along the major axis
    across: Floats


@dataclass(frozen=True)
class Errors:
    stated: Measurements
    group: Integers
    # Worked out for the whole track, so that a part of it still knows what each fix copied.
    copies: argos.Copies | None = None

    @classmethod
    def of(cls, track: Track, stated: Measurements) -> Self:
        group = np.where(stated.scaled, SCALED, STATED)
        chosen = _may_copy(track) & ~stated.scaled
        if track.quality is None or chosen.sum() < 2:
            return cls(stated, group)
        # The first has nothing to copy.
        group[np.flatnonzero(chosen)[1:]] = COPYING
        copies = argos.copies_of(stated.take(chosen), track.quality.take(chosen))
        # Other fixes borrow a neighbour's terms, and give the parts that come of them no chance.
        return cls(stated, group, _taken(copies, np.maximum(chosen.cumsum() - 1, 0)))

    def take(self, rows: Integers | slice) -> Self:
        return type(self)(self.stated.take(rows), self.group[rows], self.copies and _taken(self.copies, rows))

    def parts(self, table: Floats) -> Parts:
        stated, copying = self.stated, self.group == COPYING
        floor = _LEAST_ARGOS_ERROR * ~stated.scaled if self.copies else 0.0
        major, minor = (np.hypot(sd, floor) for sd in (stated.major, stated.minor))
        first, shape = self._copying_parts, (len(stated), self._copying_parts + len(_WIDTHS))
        parts = Parts(np.ones((*shape, 7)), np.zeros((shape[0], shape[1] + 1)), *np.ones((2, *shape)))
        parts.table[:, first:, :6] = error_table(stated.position, major, minor, stated.direction).T[:, None]
        parts.trust[:, first:-1] = np.where(copying[:, None], _LONE_WIDTHS, _WIDTHS) ** -2
        if self.copies:
            found = argos.uncopy(stated, self.copies, table)
            columns = error_table(found.position, found.major, found.minor, stated.direction[:, None])
            parts.table[:, :first, :6] = np.moveaxis(columns, 0, -1)
            parts.table[:, :first, 6] = found.share * found.along * found.across
            parts.trust[:, :first] = found.trust
            parts.along[:, :first], parts.across[:, :first] = found.along, found.across
        return parts

    @cached_property
    def argos_share(self) -> float:
        return float((self.group == COPYING).mean())

    @cached_property
    def class_share(self) -> float:
        """Of all the fixes, those from Argos that have no ellipse."""
        return float((~self.copies.has_ellipse & (self.group == COPYING)).mean()) if self.copies else 0.0

    @property
    def _copying_parts(self) -> int:
        return argos.PARTS if self.copies else 0

    def mixing(self, values: Floats, least_tau: float) -> Floats:
        """(rows of values, groups, parts, 2): the factor on each part's variance, and its chance."""
        first = self._copying_parts
        columns = [Column.TAU, Column.TAILS, Column.ARGOS_SCALE, Column.COPYING]
        tau, tails, scale, copying = values.T[columns, :, None]
        mixing = np.zeros((len(values), 3, first + len(_WIDTHS), 2))
        factor, chance = mixing[..., 0], mixing[..., 1]
        factor[:, STATED, first:], chance[:, STATED, first:] = _WIDTHS**2, _STATED_SHARES
        factor[:, SCALED, first:] = _WIDTHS**2 * (np.exp(2 * tau) + least_tau**2)
        shares = np.exp(-(0.7 + np.exp(-tails)) * np.arange(len(_WIDTHS)))
        chance[:, SCALED, first:] = shares / shares.sum(axis=1, keepdims=True)
        factor[:, COPYING] = np.exp(2 * scale) * np.append(np.ones(first), _LONE_WIDTHS**2)
        chance[:, COPYING, :first] = logistic(copying)
        chance[:, COPYING, first:] = logistic(-copying) * _LONE_SHARES
        return mixing


def _taken(copies: argos.Copies, rows: Integers | slice) -> argos.Copies:
    return argos.Copies(
        copies.previous[rows], copies.terms[rows], copies.is_b[rows], copies.has_ellipse[rows]
    )


def _may_copy(track: Track) -> Flags:
    """Argos fixes with an ellipse or a class. The model's coefficients are in metres and hours."""
    quality = track.quality
    if quality is None or track.axes == 1 or not track.clock.calendar:
        return np.zeros(len(track.time), bool)
    own_sd = (quality.sd_east > 0) | (quality.sd_north > 0)
    by_class = (quality.grade != NO_CLASS) & ~own_sd
    return np.asarray((quality.sensors() == Sensor.ARGOS) & (quality.has_ellipse | by_class))
