"""A range-resident model joined to one animal's measurements, with its centre integrated out.

The centre has a flat prior, which makes the likelihood the restricted one (REML). It is then conditional on
the first fix, as the other models' are, and a short track does not make the range too small. All that the
Kalman core gives is linear in the centre, so it runs about the first fix and is corrected afterwards.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from truepath import kalman
from truepath.arrays import Floats, Integers, Points
from truepath.errors import InputError
from truepath.inference.schedule import Schedule
from truepath.inference.state_space import Forecasts, Room, Smoothed, Start, StateSpace
from truepath.models import Model, RangeModel
from truepath.tracks.measurements import Measurements


class Centre(NamedTuple):
    position: complex
    covariance: Floats  # (2, 2)


def state_space(model: Model, measurements: Measurements, start: Start | None = None) -> StateSpace:
    """The kind of state space that this model needs."""
    if not isinstance(model, RangeModel):
        return StateSpace(model, measurements, start)
    if start not in (None, Start()):
        raise InputError(f"`start` does not apply to {model.name}, which starts anywhere in its range.")
    return CentredStateSpace(model, measurements)


class CentredStateSpace(StateSpace):
    model: RangeModel

    def centre(self, values: Floats) -> Centre:
        """The centre's posterior, given one row of values."""
        _, _, zx, zy, xx, xy, yy = self._products(values[None])[:, 0]
        covariance = np.array([[yy, -xy], [-xy, xx]]) / (xx * yy - xy * xy)
        return Centre(self._origin + complex(*covariance @ [zx, zy]), covariance)

    def smooth(self, values: Floats, time: Floats) -> Smoothed:
        schedule, rows = self.at_fixes.including(time)
        centre, pull = self.centre(values), self._pull(schedule, rows, values)
        states = self._smoothed(_moved(schedule, -centre.position), values)[rows]
        east, north = pull.real, pull.imag
        pairs = (east, east), (east, north), (north, north)
        added = np.array([((centre.covariance @ a) * b).sum(axis=0) for a, b in pairs])
        return Smoothed(states["position"] + centre.position, states["position_covariance"].T + added)

    def forecasts(self, values: Floats) -> Forecasts:
        """Recursive residuals: each fix is forecast with the centre that the fixes before it give."""
        schedules = _moved(self.at_fixes, -self._origin), *(_all_at(self.at_fixes, unit) for unit in (1, 1j))
        fixes, *shifts = (self._filtered(schedule, values) for schedule in schedules)
        z = _as_vectors(fixes["residual"])
        X = np.concatenate([_as_vectors(shift["residual"]) for shift in shifts], axis=2)
        information, evidence = (X.mT @ X).cumsum(axis=0)[:-1], (X.mT @ z).cumsum(axis=0)[:-1]
        gain = np.linalg.solve(information, X[1:].mT).mT
        root = np.linalg.cholesky(np.eye(2) + gain @ X[1:].mT)
        east, north = np.linalg.solve(root, z[1:] - gain @ evidence)[..., 0].T
        log_determinant = fixes["log_determinant"][1:] + 2 * np.log(root[:, 0, 0] * root[:, 1, 1])
        return self._forecasts(
            np.append(complex(np.nan, np.nan), east + 1j * north), np.append(0, log_determinant)
        )

    def settings(self, values: Floats) -> kalman.Settings:
        settings, shape = super().settings(values), values.T[: self.sigma_column]
        covariance = np.multiply(settings.noise, self.model.velocity_covariance(*shape))
        return settings._replace(position_variance=settings.noise, start_covariance=covariance)

    def _sums(self, values: Floats) -> Floats:
        log_determinant, zz, zx, zy, xx, xy, yy = self._products(values)
        with np.errstate(all="ignore"):
            # Regress on the shift east, and then on what is left of the shift north.
            rest, left = yy - xy * xy / xx, zy - zx * xy / xx
            squares = np.maximum(zz - zx * zx / xx - left * left / rest, 0.0)
            log_determinant += np.log(xx) + np.log(rest)
        return np.array([log_determinant, squares, np.full(len(values), len(self.measurements) - 1)])

    def _products(self, values: Floats) -> Floats:
        steps, which = self.steps(self.at_fixes.intervals, values)
        return kalman.score_about_centre(self._near_origin, steps, which, self.settings(values).table())

    def _draw(
        self,
        schedule: Schedule,
        rows: Integers | slice,
        values: Floats,
        count: int,
        rng: np.random.Generator,
        room: Room,
    ) -> tuple[Points, Points]:
        centre = self.centre(values)
        centred = _moved(schedule, -centre.position)
        positions, velocities = super()._draw(centred, rows, values, count, rng, room)
        shifts = rng.standard_normal((count, 2)) @ np.linalg.cholesky(centre.covariance).T
        return centre.position + positions + shifts @ self._pull(schedule, rows, values), velocities

    def _pull(self, schedule: Schedule, rows: Integers | slice, values: Floats) -> Points:
        """(2, times): how far the smoothed position moves when the centre moves one unit east, or north."""
        east = 1 - self._smoothed(_all_at(schedule, 1), values)["position"][rows]
        if schedule.timeline.round:
            return np.array([east, 1j * east])
        return np.array([east, 1j - self._smoothed(_all_at(schedule, 1j), values)["position"][rows]])

    @property
    def _origin(self) -> complex:
        return complex(self.measurements.position[0])

    @cached_property
    def _near_origin(self) -> kalman.Timeline:
        return _moved(self.at_fixes, -self._origin).timeline


def _moved(schedule: Schedule, shift: complex) -> Schedule:
    fixes = schedule.timeline.fixes.copy()
    fixes[:2] += [[shift.real], [shift.imag]]
    return schedule._replace(timeline=schedule.timeline._replace(fixes=fixes))


def _all_at(schedule: Schedule, place: complex) -> Schedule:
    fixes = schedule.timeline.fixes.copy()
    fixes[:2] = [[place.real], [place.imag]]
    return schedule._replace(timeline=schedule.timeline._replace(fixes=fixes))


def _as_vectors(points: Points) -> Floats:
    return np.stack([points.real, points.imag], axis=1)[..., None]
