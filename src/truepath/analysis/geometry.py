"""Lengths and turns of planar paths.

A path is an array of points along its last axis: complex numbers x + iy, or real ones on a line. Leading
axes, such as posterior draws, are kept. A step is the difference of two points, and the turn between steps a
and b is the angle of b ā. The mean resultant length |mean exp(iθ)| of the turns is 1 for a path that always
turns alike, as a straight one does, and near 0 for one that turns at random.
"""

import numpy as np

from truepath.arrays import Floats, Polylines


def step_lengths(paths: Polylines) -> Floats:
    """The n − 1 distances between successive points."""
    return np.asarray(np.abs(np.diff(paths)), dtype=float)


def path_length(paths: Polylines) -> Floats:
    """The sum of each path's step lengths."""
    return np.asarray(step_lengths(paths).sum(axis=-1))


def stride(steps: Floats) -> float:
    """A usual step on the move: half of the distance is covered in longer ones. The longest 1% are capped."""
    ordered = np.sort(steps, axis=None)
    covered = np.minimum(ordered, ordered[int(0.99 * (len(ordered) - 1))]).cumsum()
    return float(ordered[np.searchsorted(covered, covered[-1] / 2)])


def position_doubt(draws: Polylines) -> Floats:
    """At each time, the root-mean-square distance of the draws from their mean."""
    return np.asarray(draws.std(axis=0, ddof=int(len(draws) > 1)))


def turning_angles(paths: Polylines) -> Floats:
    """The n − 2 turns in radians, anticlockwise, from −π to π. A turn beside a step of no length is NaN."""
    turns = _turns(paths)
    return np.where(turns == 0, np.nan, np.angle(turns))


def turning_concentration(paths: Polylines) -> Floats:
    """The mean resultant length of each path's turning angles, without the cost of trigonometry."""
    turns = _turns(paths)
    with np.errstate(invalid="ignore", divide="ignore"):
        return _resultant(turns * (1 / np.abs(turns)))


def root_mean_square_distance(paths: Polylines, reference: Polylines) -> Floats:
    """The root of the mean squared distance between each path's points and the reference's."""
    return np.asarray(np.sqrt(np.mean(np.abs(paths - reference) ** 2, axis=-1)))


def _turns(paths: Polylines) -> Polylines:
    steps = np.diff(paths)
    return np.asarray(steps[..., 1:] * steps[..., :-1].conj())


def _resultant(directions: Polylines) -> Floats:
    known = ~np.isnan(directions)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.abs(directions.sum(axis=-1, where=known)) / known.sum(axis=-1))
