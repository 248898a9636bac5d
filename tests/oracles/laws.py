"""A model's law over any interval, by the matrix exponential in 150-digit arithmetic.

A model is asked only what defines it: its rates of change at one instant or, in even steps, its
single step. So a new model needs no code here.
"""

from decimal import Decimal, getcontext

import numpy as np

getcontext().prec = 150

exact = np.vectorize(lambda number: Decimal(float(number)), otypes=[object])
IDENTITY = exact(np.eye(2))


def usual_shape(model):
    usual = {"rate": 0.7, "fraction": 0.8, "scale": 1.3, "tau_position": 5.0, "tau_velocity": 0.9}
    return [usual.get(each.name) or usual[each.kind] for each in model.shape_parameters]


def matrices(entries):
    drift, decay, q_pp, q_pv, q_vv, retention = (*entries, 1)[:6]
    return np.array([[retention, drift], [0, decay]]), np.array([[q_pp, q_pv], [q_pv, q_vv]])


def generator(model, shape):
    """A and D of dx = A x dt + noise of covariance D dt."""
    instant = 2.0**-300
    transition, noise = matrices(model.steps([instant], *shape)[:, 0])
    intervals = 2.0 ** np.arange(-80, 80)
    diagonals = np.array([matrices(each)[0].diagonal() for each in model.steps(intervals, *shape).T])
    half = np.abs(diagonals - 0.5).argmin(axis=0)
    rates = np.diag(np.log(diagonals[half, [0, 1]]) / intervals[half])
    rates[0, 1] = transition[0, 1] / instant
    return rates, noise / instant


class Law:
    def __init__(self, model, shape):
        self.even = model.even_steps
        given = matrices(model.steps([1.0], *shape)[:, 0]) if self.even else generator(model, shape)
        self.first, self.second = map(exact, given)

    def over(self, interval):
        """The transition and the noise covariance, for sigma = 1."""
        if self.even:
            return _repeated((self.first, self.second), int(interval))
        pieces = 2 ** (12 + int(interval * max(abs(self.first.diagonal()))).bit_length())
        piece = Decimal(interval) / pieces
        transition, noise = IDENTITY, 0 * IDENTITY
        transition_term, noise_term = IDENTITY, self.second * piece
        for power in range(1, 12):
            transition_term = self.first @ transition_term * (piece / power)
            transition, noise = transition + transition_term, noise + noise_term
            noise_term = (self.first @ noise_term + noise_term @ self.first.T) * (piece / (power + 1))
        return _repeated((transition, noise), pieces)

    def stationary(self):
        """The covariance where the state settles, or None if the position is not drawn back."""
        return self.over(Decimal(2) ** 200)[1] if not self.even and self.first[0, 0] < 0 else None

    def velocity_variance(self):
        """Where the variance settles if left long enough, and a vast number if it never does."""
        return self.over(Decimal(2) ** 200)[1][1, 1]


def _repeated(step, count):
    total = IDENTITY, 0 * IDENTITY
    while count:
        if count % 2:
            total = _then(total, step)
        step, count = _then(step, step), count // 2
    return total


def _then(first, second):
    return second[0] @ first[0], second[0] @ first[1] @ second[0].T + second[1]
