"""Every fix's error: a mixture of Gaussian parts, a slow part, rounding, and the chance that it is wild."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.models.adaptive import constants
from truepath.models.adaptive.parameters import Column, logistic
from truepath.models.adaptive.sensors import SlowErrors, commonest, with_light_errors, with_weak_hdop
from truepath.tracks import Track
from truepath.tracks.measurements import Measurements, typical
from truepath.tracks.quality import NO_CLASS, Sensor
from truepath.tracks.sensors import argos
from truepath.tracks.sensors.stated import StatedErrors

# The groups of fixes whose parts share their widths and chances.
STATED, SCALED, COPYING = range(3)

_WIDTHS, _LONE_WIDTHS = np.array(constants.WIDTHS), np.array(constants.LONE_WIDTHS)


class Parts(NamedTuple):
    """Each array starts (fixes, parts)."""

    table: Floats  # the measurement and its variances along and across, then the share times its Jacobian
    trust: Floats  # with one more column, for a wild fix
    along: Floats  # the stretch that undid the copying along the major axis
    across: Floats


@dataclass(frozen=True)
class Errors:
    stated: Measurements
    group: Integers
    slow: SlowErrors
    turn: Points  # takes each fix's local east to the plane
    goodness: Floats  # of an Argos fix's class
    copies: argos.Copies | None
    sensor: Sensor  # of most of the fixes
    usual_tau: float
    round: bool  # whether every part of every error is the same in all directions

    @classmethod
    def of(cls, track: Track, told: StatedErrors, tau: float, interval: float) -> Self:
        stated, count, quality = told.measurements, len(track.time), track.quality
        group, goodness, copies = np.where(stated.scaled, SCALED, STATED), np.zeros(count), None
        if quality is not None and (chosen := _may_copy(track) & ~stated.scaled).sum() >= 2:
            # The first has nothing to copy.
            group[np.flatnonzero(chosen)[1:]] = COPYING
            copies = argos.copies_of(stated.take(chosen), quality.take(chosen))
            # Other fixes borrow a neighbour's terms, and give the parts that come of them no chance.
            copies = copies.take(np.maximum(chosen.cumsum() - 1, 0))
            goodness = np.append(constants.CLASS_GOODNESS, 0.0)[quality.grade]

        sensors = quality.sensors() if quality else np.full(count, Sensor.UNKNOWN)
        stated = with_light_errors(with_weak_hdop(stated, track), track, sensors)
        sds = (stated.major + 1j * stated.minor) * np.where(stated.scaled, tau, 1.0)
        slow = SlowErrors.of(track, sds, sensors, interval, told.on_ground)
        turn, pairs = np.array(track.turn), (sds, slow.drift, slow.rounding)
        if is_round := stated.axes == 2 and not copies and all((z.real == z.imag).all() for z in pairs):
            # Any axes will do, so they are the plane's own.
            turn = np.ones(count, complex)
            stated = replace(stated, direction=turn)
        return cls(stated, group, slow, turn, goodness, copies, commonest(sensors), tau, is_round)

    def take(self, rows: Integers | slice) -> Self:
        taken = (
            self.stated.take(rows),
            self.group[rows],
            self.slow.take(rows),
            self.turn[rows],
            self.goodness[rows],
        )
        return type(self)(
            *taken, self.copies and self.copies.take(rows), self.sensor, self.usual_tau, self.round
        )

    @property
    def part_count(self) -> int:
        return self._copying_parts + len(_WIDTHS)

    @property
    def roughly_known(self) -> int:
        """How many of the fixes have errors whose law is known only roughly."""
        every = self.sensor == Sensor.LIGHT or self.slow.is_rounding
        return len(self.group) if every else int(np.sum(self.group == COPYING))

    @cached_property
    def usual_stated(self) -> float:
        """A typical stated SD: of the fixes that tau scales, if there are any."""
        stated = self.stated
        return typical(stated.minor[stated.scaled] if stated.scaled.any() else stated.minor)

    def usual_size(self, values: Floats) -> Floats:
        """That SD under each row of values."""
        column = Column.TAU if self.stated.scaled.any() else Column.STATED_SCALE
        return np.asarray(self.usual_stated * np.exp(values[:, column]))

    def geometry(self, wild: Floats, least: float) -> Floats:
        """A row for each fix, as `state.Fix` unpacks it. No error is under `least`."""
        planar, found = self.stated.axes == 2, np.zeros((len(wild), 11))
        along = 1 / self.stated.direction if planar else np.ones(len(wild), complex)
        east, drift, cell = self.turn * along, self.slow.drift, self.slow.rounding
        # Where a unit of the slow error and of the position shows up, along and across.
        columns = np.array([east * drift.real, 1j * east * drift.imag, along, 1j * along]).T
        found[:, :4], found[:, 4:8] = columns.real, columns.imag * planar
        found[:, 8] = (east.real * cell.real) ** 2 + (east.imag * cell.imag) ** 2 + least**2
        found[:, 9] = (
            (east.imag * cell.real) ** 2 + (east.real * cell.imag) ** 2 + least**2 if planar else 1.0
        )
        found[:, 10] = wild
        return found

    def parts(self, table: Floats, origin: complex) -> Parts:
        stated, copying = self.stated, self.group == COPYING
        floor = constants.LEAST_ARGOS_ERROR * ~stated.scaled if self.copies else 0.0
        first, shape = self._copying_parts, (len(stated), self.part_count)
        position, (major, minor, share, along, across) = np.empty(shape, complex), np.ones((5, *shape))
        position[:, first:] = stated.position[:, None]
        major[:, first:] = np.hypot(stated.major, floor)[:, None]
        minor[:, first:] = np.hypot(stated.minor, floor)[:, None] * (stated.axes == 2)
        trust = np.zeros((shape[0], shape[1] + 1))
        trust[:, first:-1] = np.where(copying[:, None], _LONE_WIDTHS, _WIDTHS) ** -2
        if self.copies:
            found = argos.uncopy(stated, self.copies, table)
            for column, values in zip(
                (position, major, minor, share, along, across, trust), found, strict=True
            ):
                column[:, :first] = values
            share[:, :first] *= copying[:, None]
        position = (position - origin) / (stated.direction[:, None] if stated.axes == 2 else 1)
        columns = position.real, position.imag, major**2, minor**2, share * along * across
        return Parts(np.stack(columns, axis=-1), trust, along, across)

    def usual_variances(self, parts: Parts) -> Floats:
        """Of each fix's error on one axis: the geometric mean over the axes and the usual parts."""
        stated, own = self.stated, parts.table[:, : self._copying_parts]
        found = stated.major * stated.minor * np.where(stated.scaled, self.usual_tau**2, 1.0)
        if self.copies:
            shares = own[..., 4] / (parts.along * parts.across)[:, : argos.PARTS]
            logs = (shares * np.log(own[..., 2] * own[..., 3])).sum(axis=1) / 2
            found = np.where(self.group == COPYING, np.exp(logs), found)
        return np.asarray(found + self.slow.rounding.imag**2)

    def mixing(self, values: Floats) -> Floats:
        """For each row of values, its `Law.mixing`."""
        first = self._copying_parts
        columns = [Column.TAU, Column.TAILS, Column.STATED_SCALE, Column.COPYING]
        tau, tails, scale, copying = values.T[columns, :, None]
        mixing = np.zeros((len(values), 3, self.part_count, 2))
        factor, chance = mixing[..., 0], mixing[..., 1]
        factor[:, STATED, first:] = np.exp(2 * scale) * _WIDTHS**2
        chance[:, STATED, first:] = constants.STATED_SHARES
        factor[:, SCALED, first:] = _WIDTHS**2 * np.exp(2 * tau)
        shares = np.exp(-(0.7 + np.exp(-tails)) * np.arange(len(_WIDTHS)))
        chance[:, SCALED, first:] = shares / shares.sum(axis=1, keepdims=True)
        factor[:, COPYING] = np.exp(2 * scale) * np.append(np.ones(first), _LONE_WIDTHS**2)
        chance[:, COPYING, :first] = logistic(copying)
        chance[:, COPYING, first:] = logistic(-copying) * constants.LONE_SHARES
        return mixing

    def settings(self, values: Floats) -> Floats:
        """For each row of values, its `Law.errors`."""
        wild = logistic(values[:, Column.WILD])
        return np.column_stack([self.drift_size(values), wild, wild + (1 - wild) * constants.WILD_RUN])

    def drift_size(self, values: Floats) -> Floats:
        """The factor on `drift`. Where a tag errs by more than is usual, so does its slow part."""
        worse = (
            1.0
            if self.slow.is_rounding or self.copies
            else np.maximum(np.exp(values[:, Column.TAU]) / self.usual_tau, 1)
        )
        return np.asarray(np.exp(values[:, Column.DRIFT]) * worse)

    @property
    def _copying_parts(self) -> int:
        return argos.PARTS if self.copies else 0


def _may_copy(track: Track) -> Flags:
    """Argos fixes with an ellipse or a class. The model's coefficients are in metres and hours."""
    quality = track.quality
    if quality is None or track.axes == 1 or not track.clock.calendar:
        return np.zeros(len(track.time), bool)
    own_sd = (quality.sd_east > 0) | (quality.sd_north > 0)
    by_class = (quality.grade != NO_CLASS) & ~own_sd
    return np.asarray((quality.sensors() == Sensor.ARGOS) & (quality.has_ellipse | by_class))
