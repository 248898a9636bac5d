"""Every fix's error: a mixture of Gaussian parts, a slow part, rounding, and the chance that it is wild."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.models.adaptive import constants
from truepath.models.adaptive.parameters import Column, logistic
from truepath.tracks import Track
from truepath.tracks.measurements import Measurements, typical
from truepath.tracks.quality import NO_CLASS, Sensor
from truepath.tracks.sensors import argos
from truepath.tracks.sensors.stated import StatedErrors

# The groups of fixes whose parts share their widths and chances.
STATED, SCALED, COPYING = range(3)

_WIDTHS, _LONE_WIDTHS = np.array(constants.WIDTHS), np.array(constants.LONE_WIDTHS)
_EQUINOX, _YEAR = np.datetime64("2000-03-20T08"), np.timedelta64(31_556_925, "s")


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
    drift: Points  # the slow part's SD east and north, as the real and imaginary part
    rounding: Points  # likewise
    turn: Points  # takes each fix's local east to the plane
    goodness: Floats  # of an Argos fix's class
    copies: argos.Copies | None
    sensor: Sensor  # of most of the fixes
    drift_memory: float
    coarse: bool  # whether the slow part is that of rounding
    usual_tau: float
    lasting: float  # the SD of an error that all the fixes share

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
        sensor = Sensor(int(np.bincount(sensors + 1).argmax()) - 1)
        if (
            quality is not None
            and (by_hdop := stated.scaled & (quality.hdop > 0) & ~(quality.sd_east > 0)).any()
        ):
            ease = np.where(by_hdop, stated.major / typical(stated.major[by_hdop]), 1.0) ** (
                constants.HDOP_POWER - 1
            )
            stated = replace(stated, major=stated.major * ease, minor=stated.minor * ease)
        drift, memory, rounding = np.zeros(count, complex), interval, _rounding(track)
        lasting = 0.0
        if told.on_ground:
            table, stated_sd = (
                constants.LASTING_ERRORS,
                typical(stated.major * np.where(stated.scaled, tau, 1.0)),
            )
            lasting = min(stated_sd / 2, *(table.get(each, table[Sensor.GPS]) for each in np.unique(sensors)))
            stated = replace(stated, minor=stated.minor * _near_equinoxes(track, sensors))
            share, most, memory = constants.SLOW_ERRORS.get(sensor, constants.SLOW_ERRORS[Sensor.GPS])
            size = share * np.where(stated.scaled, tau, 1.0) * (sensors == sensor)
            drift = np.minimum(size * stated.major, most) * (1 + 1j)
            if sensor == Sensor.LIGHT:
                # Longitude comes from the time of noon, which shading barely moves.
                drift = size * (0.2 * stated.major + 1j * stated.minor)
        if coarse := track.rounding > (typical(drift.imag) if drift.any() else 0.0):
            drift = rounding = constants.SLOW_ROUNDING * rounding
            memory = constants.ROUNDING_MEMORY * interval
            # Dither, or a run of equal fixes would pass for proof that the animal stood still.
            east, north = np.random.default_rng(0).uniform(-(3**0.5), 3**0.5, (2, count))
            dither = (east * rounding.real + 1j * north * rounding.imag * (stated.axes == 2)) * track.turn
            stated = replace(stated, position=stated.position + dither)
        return cls(
            stated,
            group,
            drift,
            rounding,
            np.array(track.turn),
            goodness,
            copies,
            sensor,
            memory,
            coarse,
            tau,
            lasting,
        )

    def take(self, rows: Integers) -> Self:
        arrays = {
            name: getattr(self, name)[rows] for name in ("group", "drift", "rounding", "turn", "goodness")
        }
        return replace(
            self, stated=self.stated.take(rows), copies=self.copies and self.copies.take(rows), **arrays
        )

    def geometry(self, wild: Floats, least: float) -> Floats:
        """A row for each fix, as `state.Fix` unpacks it. No error is under `least`."""
        planar, found = self.stated.axes == 2, np.zeros((len(wild), 11))
        along = 1 / self.stated.direction if planar else np.ones(len(wild), complex)
        east = self.turn * along
        # Where a unit of the slow error and of the position shows up, along and across.
        columns = np.array([east * self.drift.real, 1j * east * self.drift.imag, along, 1j * along]).T
        found[:, :4], found[:, 4:8] = columns.real, columns.imag * planar
        cell = self.rounding
        found[:, 8] = (east.real * cell.real) ** 2 + (east.imag * cell.imag) ** 2 + least**2
        found[:, 9] = (
            (east.imag * cell.real) ** 2 + (east.real * cell.imag) ** 2 + least**2 if planar else 1.0
        )
        found[:, 10] = wild
        return found

    def parts(self, table: Floats, origin: complex) -> Parts:
        stated, copying = self.stated, self.group == COPYING
        floor = constants.LEAST_ARGOS_ERROR * ~stated.scaled if self.copies else 0.0
        first, shape = self._copying_parts, (len(stated), self._copying_parts + len(_WIDTHS))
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

    def usual_variances(self, parts: Parts, tau: float) -> Floats:
        """Of each fix's error on one axis: the geometric mean over the axes and the usual parts."""
        stated, own = self.stated, parts.table[:, : self._copying_parts]
        found = stated.major * stated.minor * np.where(stated.scaled, tau**2, 1.0)
        if self.copies:
            shares = own[..., 4] / (parts.along * parts.across)[:, : argos.PARTS]
            logs = (shares * np.log(own[..., 2] * own[..., 3])).sum(axis=1) / 2
            found = np.where(self.group == COPYING, np.exp(logs), found)
        return np.asarray(found + self.rounding.imag**2)

    def mixing(self, values: Floats) -> Floats:
        """For each row of values, its `Law.mixing`."""
        first = self._copying_parts
        columns = [Column.TAU, Column.TAILS, Column.STATED_SCALE, Column.COPYING]
        tau, tails, scale, copying = values.T[columns, :, None]
        mixing = np.zeros((len(values), 3, first + len(_WIDTHS), 2))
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
            if self.coarse or self.copies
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


def _rounding(track: Track) -> Points:
    """A degree of longitude shrinks towards the poles."""
    width = np.ones(len(track.time))
    if "lon" in track.frame.names and track.rounding > 0.1:
        width = np.cos(np.radians(track.frame.from_plane(track.time, track.position)[1]))
    return np.asarray(track.rounding * (width + 1j))


def _near_equinoxes(track: Track, sensors: Integers) -> Floats:
    """The factor on the error of a light-level latitude that states none. Day length then says little."""
    if track.quality is None or not (light := sensors == Sensor.LIGHT).any():
        return np.ones(len(sensors))
    declination = np.sin(2 * np.pi * ((track.stamps - _EQUINOX) / _YEAR))
    silent = light & ~track.quality.has_ellipse & ~(track.quality.sd_north > 0)
    return np.where(silent, 1.3 / np.hypot(declination, constants.LEAST_DECLINATION), 1.0)
