"""The error of a sensor that states none, on a track where tau belongs to another.

Each fix is compared with the straight line between its neighbours. That residual holds the errors of the
three fixes, and the animal's departure from the line, whose variance is a power of the time to them. The
SDs maximise the Student-t pseudo-likelihood of the residuals under lognormal priors, so a sensor whose
error the movement hides keeps its usual one.
"""

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.optimize import minimize

from truepath.arrays import Floats, Integers, Points

# The scale is the one that this t law finds in Gaussian errors of SD 1.
_DEGREES_OF_FREEDOM, _T_SCALE = 5, 0.88
# Prior SDs: of a log SD about the sensor's usual one, of the log ratio of east to north, and of the power.
_SCALE_DOUBT, _SHAPE_DOUBT, _POWER_DOUBT = 1.5, 0.7, 0.5
_USUAL_POWER = 1.5  # 1 is Brownian motion, and 3 a smooth path.
_MOST_RESIDUALS = 1000  # for each sensor


def error_scales(time: Floats, position: Points, turn: Points, sd: Floats, group: Integers) -> Floats:
    """(groups, 2): the factors on `sd` to the east and north. Group 0 is tau's, and -1 has a known error."""
    count = int(group.max()) + 1
    inner = np.flatnonzero(time[2:] > time[:-2]) + 1
    each = (inner[group[inner] == kind] for kind in range(-1, count))
    middle = np.concatenate([rows[:: len(rows) // _MOST_RESIDUALS + 1] for rows in each])
    before, after = time[middle] - time[middle - 1], time[middle + 1] - time[middle]
    trios = middle + np.array([[-1], [0], [1]])
    weights = np.array([-after, before + after, -before]) / (before + after)
    residual = (weights * position[trios]).sum(axis=0) / turn[middle]
    squares = np.array([residual.real, residual.imag]) ** 2
    # What each group's errors add to each residual's variance. The known errors come last.
    shares = (weights * sd[trios]) ** 2
    stated = np.array([(shares * (group[trios] == kind)).sum(axis=0) for kind in [*range(count), -1]])
    bridge = before * after / (before + after)
    bridge /= np.median(bridge[bridge > 0]) if bridge.any() else 1

    def cost(values: Floats) -> float:
        movement, power, logs = values[0], values[1], values[2:].reshape(count, 2)
        variance = np.exp(2 * logs.T) @ stated[:-1] + stated[-1] + np.exp(movement) * bridge**power
        distance = (squares / variance).sum(axis=0) / (_DEGREES_OF_FREEDOM * _T_SCALE**2)
        misfit = np.log(variance).sum() + (_DEGREES_OF_FREEDOM + 2) * np.log1p(distance).sum()
        priors: list[ArrayLike] = [
            logs.mean(axis=1) / _SCALE_DOUBT,
            np.diff(logs)[:, 0] / _SHAPE_DOUBT,
            [(power - _USUAL_POWER) / _POWER_DOUBT],
        ]
        # Neighbouring residuals share their fixes, so each counts for half.
        return float(misfit / 4 + (np.concatenate(priors) ** 2).sum() / 2)

    # The cost can have two minima. So start once with movement behind the residuals, and once with error.
    starts = np.zeros((2, 2 + 2 * count))
    starts[:, :2] = np.log(np.median(squares) + shares.max(axis=0).min()), _USUAL_POWER
    starts[1, 0] = np.log(shares.max(axis=0).min())
    for kind in np.unique(group[middle][group[middle] > 0]):
        theirs = group[middle] == kind
        starts[1, 2 + 2 * kind : 4 + 2 * kind] = (
            np.log1p(np.median(squares[:, theirs] / stated[kind, theirs])) / 2
        )
    bounds = [(-30, 60), (0.1, 3), *[(-10, 10)] * (2 * count)]
    best = min(
        (minimize(cost, start, method="SLSQP", bounds=bounds) for start in starts),
        key=lambda found: found.fun,
    )
    return np.exp(best.x[2:].reshape(count, 2))
