"""Every fix's error as a mixture of Gaussian parts, so that an outlier can claim a wide one.

All fixes have three parts that take the stated error as it is, then three and nine times as wide.
An Argos fix has four more, from the copying model. One more choice, that the fix is wild and says
nothing, is added by the kernels.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from truepath.adaptive.parameters import Column, logistic
from truepath.arrays import Flags, Floats, Integers, Points
from truepath.measurements import Measurements, error_table
from truepath.sensors import argos
from truepath.sensors.quality import NO_CLASS, Sensor
from truepath.track import Track

# The groups of fixes whose parts share their widths and chances.
STATED, SCALED, COPYING = range(3)

_WIDTHS = np.array([1.0, 3.0, 9.0])
_STATED_SHARES = np.array([0.9, 0.09, 0.01])
# For an Argos fix that copies nothing, or copies a fix that the file has lost.
_LONE_WIDTHS, _LONE_SHARES = np.array([1.0, 4.0, 1.0]), np.array([0.9, 0.1, 0.0])
_LEAST_ARGOS_ERROR = 100.0


@dataclass(frozen=True)
class Errors:
    stated: Measurements
    group: Integers
    # For the copying model. They are worked out before any fixes are left out.
    previous: Points | None = None
    terms: Floats | None = None
    is_b: Floats | None = None

    @classmethod
    def of(cls, track: Track, stated: Measurements) -> Self:
        group = np.where(stated.scaled, SCALED, STATED)
        if not (copies := _may_copy(track) & ~stated.scaled).any():
            return cls(stated, group)
        assert track.quality is not None
        group[copies] = COPYING
        own = stated.take(copies)
        found, own_b = argos.terms_of(own, track.quality.take(copies))
        previous, is_b = stated.position.copy(), np.zeros(len(group))
        terms = np.zeros((len(group), found.shape[1]))
        previous[copies], terms[copies], is_b[copies] = np.append(own.position[0], own.position[:-1]), found, own_b
        # The first fix has nothing to copy.
        group[copies.argmax()] = STATED
        return cls(stated, group, previous, terms, is_b)

    def take(self, rows: Integers | slice) -> Self:
        extras = (None if each is None else each[rows] for each in (self.previous, self.terms, self.is_b))
        return type(self)(self.stated.take(rows), self.group[rows], *extras)  # type: ignore[arg-type]

    def parts(self, table: Floats) -> tuple[Floats, Floats]:
        """(fixes, parts, 7): a measurement as the core takes it, then a weight. And the trust in each part."""
        stated, copies = self.stated, self.group == COPYING
        floor = _LEAST_ARGOS_ERROR * copies
        plain = error_table(
            stated.position, np.hypot(stated.major, floor), np.hypot(stated.minor, floor), stated.direction
        )
        first = 0 if self.terms is None else argos.PARTS
        parts = np.ones((len(stated), first + len(_WIDTHS), 7))
        parts[:, first:, :6] = plain.T[:, None]
        trust = np.zeros((len(stated), first + len(_WIDTHS) + 1))
        trust[:, first:-1] = np.where(copies[:, None], _LONE_WIDTHS, _WIDTHS) ** -2
        if self.previous is not None and self.terms is not None and self.is_b is not None:
            copied = argos.uncopy(stated, self.previous, self.terms, self.is_b, table)
            columns = error_table(copied.position, copied.major, copied.minor, stated.direction[:, None])
            parts[:, :first, :6], parts[:, :first, 6] = np.moveaxis(columns, 0, -1), copied.weight
            trust[:, :first] = copied.trust
        return parts, trust

    def mixing(self, values: Floats, least_tau: float) -> Floats:
        """(rows of values, groups, parts, 2): the factor on each part's variance, and its chance."""
        first = 0 if self.terms is None else argos.PARTS
        tau, tails, scale, copying = values.T[[Column.TAU, Column.TAILS, Column.ARGOS_SCALE, Column.COPYING], :, None]
        mixing = np.zeros((len(values), 3, first + len(_WIDTHS), 2))
        factor, chance = mixing[..., 0], mixing[..., 1]
        factor[:, STATED, first:], chance[:, STATED, first:] = _WIDTHS**2, _STATED_SHARES
        factor[:, SCALED, first:] = _WIDTHS**2 * (np.exp(2 * tau) + least_tau**2)
        shares = np.exp(-(0.7 + np.exp(-tails)) * np.arange(len(_WIDTHS)))
        chance[:, SCALED, first:] = shares / shares.sum(axis=1, keepdims=True)
        factor[:, COPYING] = np.exp(2 * scale) * np.append(np.ones(first), _LONE_WIDTHS**2)
        chance[:, COPYING, :first], chance[:, COPYING, first:] = logistic(copying), logistic(-copying) * _LONE_SHARES
        return mixing


def _may_copy(track: Track) -> Flags:
    """Argos fixes with an ellipse or a class. The model's coefficients are in metres and hours."""
    quality = track.quality
    if quality is None or track.axes == 1 or not track.clock.calendar:
        return np.zeros(len(track.time), bool)
    own_sd = (quality.sd_east > 0) | (quality.sd_north > 0)
    return np.asarray(
        (quality.sensors() == Sensor.ARGOS) & (quality.has_ellipse | ((quality.grade != NO_CLASS) & ~own_sd))
    )
