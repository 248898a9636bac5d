"""The Kalman filter and its square-root information form for any transition, as traced formulas.

A `Gaussian` is what the past says of the state. `Evidence` is what the future says. Both fill a triangle
and a vector, which is how kernels store them.

A state may interleave several axes whose matrices are `alike`. One axis's matrix is then stored for all, and
the compiler finds that their formulas are the same too.
"""

from typing import NamedTuple, Self

import numpy as np

from truepath.kalman.tracing import Symbol, Traced, maximum, sqrt, where

_TINY = 1e-200
# No error is smaller than this share of the variance before it, or an update would lose every digit.
_LEAST_SHARE = 1e-11


def stored_size(states: int, alike: int = 1) -> int:
    return states + (states // alike) * (states // alike + 1) // 2


class Innovation(NamedTuple):
    square: Traced  # the squared Mahalanobis distance
    peak: Traced  # the density at a distance of zero, without its 2π
    precision: Traced
    gradient: Traced  # of the log density, with respect to the mean

    def standardised(self) -> Traced:
        """Two independent standard normals, by the symmetric root, which favours neither axis."""
        (first, both), (_, second) = self.precision
        root = sqrt(first * second - both * both)
        adjugate = np.array([[second + root, -both], [-both, first + root]])
        return adjugate @ self.gradient * (1 / (root * sqrt(first + second + 2 * root)))


class Gaussian(NamedTuple):
    mean: Traced
    covariance: Traced

    @classmethod
    def unpack(cls, numbers: Traced, states: int, alike: int = 1) -> Self:
        mean, upper = _vector_and_triangle(numbers, states, alike)
        return cls(mean, _symmetric(upper))

    def pack(self, alike: int = 1) -> Traced:
        return np.append(self.mean, upper_entries(_one_axis(self.covariance, alike)))

    def predict(self, transition: Traced, noise: Traced) -> Self:
        return type(self)(transition @ self.mean, transition @ self.covariance @ transition.T + noise)

    def innovation(self, value: Traced, variances: Traced) -> Innovation:
        """For a Gaussian in two dimensions, each of which is measured with an error of its own."""
        (first, both), (_, second) = self.covariance
        floor = _LEAST_SHARE * (maximum(first, -first) + maximum(second, -second))
        first, second = (maximum(own, 0.0) + floor for own in (first, second))
        first, second = first + variances[0], second + variances[1]
        per = 1 / maximum(first * second - both * both, variances[0] * variances[1])
        precision, surprise = np.array([[second, -both], [-both, first]]) * per, value - self.mean
        gradient = precision @ surprise
        return Innovation(maximum(gradient @ surprise, 0.0), sqrt(per), precision, gradient)

    def update(self, rows: Traced, gradient: Traced, curvature: Traced) -> Self:
        """Given a measurement of rows · state, from the derivatives of its log density (Masreliez 1975)."""
        link = self.covariance @ rows.T
        return type(self)(self.mean + link @ gradient, self.covariance - link @ curvature @ link.T)


class Evidence(NamedTuple):
    """The likelihood exp(−|root · state − target|² / 2), with `root` upper triangular (Bierman 1977)."""

    target: Traced
    root: Traced

    @classmethod
    def unpack(cls, numbers: Traced, states: int, alike: int) -> Self:
        return cls(*_vector_and_triangle(numbers, states, alike))

    def pack(self, alike: int) -> Traced:
        return np.append(self.target, upper_entries(_one_axis(self.root, alike)))

    def including(self, rows: Traced, values: Traced, variances: Traced) -> Self:
        """With the measurements rows · state = values, whose errors are independent."""
        states, per = len(self.target), np.array([[1 / sqrt(variance)] for variance in variances])
        table = np.vstack([np.column_stack([self.root, self.target]), np.column_stack([rows, values]) * per])
        table = _triangularised(table)
        return type(self)(table[:states, -1], table[:states, :-1])

    def before(self, transition: Traced, noise: Traced) -> Self:
        """The evidence one step earlier. It keeps as many digits as `meet` does, which is enough for odds."""
        # Factored from the last row up, the whitened root stays triangular.
        factor, pivots = _ldl(self._spread(self.root @ noise)[::-1, ::-1], least=1.0)
        table = solve_lower(factor, np.column_stack([self.root, self.target])[::-1])
        table = (table * np.array([[1 / sqrt(pivot)] for pivot in pivots]))[::-1]
        table = _triangularised(np.column_stack([table[:, :-1] @ transition, table[:, -1]]))
        return type(self)(table[:, -1], table[:, :-1])

    def condition(self, transition: Traced, noise_root: Traced) -> tuple[Self, Conditional]:
        """The same with no loss of digits, at thrice the cost, and the step's law given this evidence."""
        states = len(self.target)
        table = np.zeros((2 * states, 2 * states + 1), object)
        table[:states, :states] = np.eye(states)
        table[states:] = np.column_stack([self.root @ noise_root, self.root @ transition, self.target])
        shocks, earlier = np.split(_triangularised(table), 2)
        spread = solve_lower(shocks[:, :states].T, noise_root.T).T
        step = Conditional(transition - spread @ shocks[:, states:-1], spread @ shocks[:, -1], spread)
        return type(self)(earlier[:, -1], earlier[:, states:-1]), step

    def meet(self, prior: Gaussian, rows: Traced) -> tuple[Gaussian, Traced, Traced]:
        """The posterior of rows · state, and the squared length and determinant of the innovation."""
        linked = self.root @ prior.covariance
        factor, pivots = _ldl(self._spread(linked), least=1.0)
        surprise = solve_lower(factor, self.target - self.root @ prior.mean)
        link, weights = solve_lower(factor, linked @ rows.T), 1 / pivots
        gain = link.T * weights
        seen = prior.predict(rows, 0.0)
        posterior = Gaussian(seen.mean + gain @ surprise, seen.covariance - gain @ link)
        return posterior, (surprise * weights) @ surprise, np.prod(pivots)

    def _spread(self, linked: Traced) -> Traced:
        """The covariance of the target, given the root times that of the state."""
        # Of each mirrored pair of entries, the upper one takes fewer products.
        return _symmetric(linked @ self.root.T) + np.eye(len(self.target))


class Conditional(NamedTuple):
    """next state = transition · state + shift + spread · standard normals, with `spread` upper triangular."""

    transition: Traced
    shift: Traced
    spread: Traced

    @staticmethod
    def size(states: int, alike: int) -> int:
        return (states // alike) ** 2 + stored_size(states, alike)

    @classmethod
    def unpack(cls, numbers: Traced, states: int, alike: int) -> Self:
        square, rest = np.split(numbers[: cls.size(states, alike)], [(states // alike) ** 2])
        transition = on_axes(square.reshape(states // alike, -1), alike)
        return cls(transition, *_vector_and_triangle(rest, states, alike))

    def pack(self, alike: int) -> Traced:
        transition, spread = _one_axis(self.transition, alike), _one_axis(self.spread, alike)
        return np.concatenate([transition.ravel(), self.shift, upper_entries(spread)])

    def carry(self, state: Gaussian) -> Gaussian:
        mean, covariance = state.predict(self.transition, self.spread @ self.spread.T)
        return Gaussian(mean + self.shift, covariance)

    def draw(self, state: Traced, normals: Traced) -> Traced:
        return self.transition @ state + self.shift + self.spread @ normals


def on_axes(matrix: Traced, axes: int) -> Traced:
    """One axis's matrix, for so many interleaved axes."""
    return np.kron(matrix, np.eye(axes, dtype=object))


def upper_entries(matrix: Traced) -> Traced:
    return matrix[np.triu_indices(len(matrix))]


def upper_root(covariance: Traced) -> Traced:
    """G with G Gᵀ = covariance, which may be singular. Being upper triangular, it fills in no zeros."""
    factor, pivots = _ldl(covariance[::-1, ::-1], least=_TINY)
    return (factor * np.array([sqrt(pivot) for pivot in pivots]))[::-1, ::-1]


def solve_lower(lower: Traced, right: Traced) -> Traced:
    found = right.copy()
    for i in range(len(lower)):
        found[i] = (right[i] - (lower[i, :i] @ found[:i] if i else 0.0)) * (1 / lower[i, i])
    return found


def _vector_and_triangle(numbers: Traced, states: int, alike: int) -> tuple[Traced, Traced]:
    upper = np.zeros((states // alike,) * 2, object)
    upper[np.triu_indices(len(upper))] = numbers[states : stored_size(states, alike)]
    return numbers[:states], on_axes(upper, alike)


def _one_axis(matrix: Traced, alike: int) -> Traced:
    """The mean over the axes. For a covariance, that gives the nearest Gaussian in which they are alike."""
    return sum(matrix[axis::alike, axis::alike] for axis in range(alike)) * (1 / alike)


def _symmetric(upper: Traced) -> Traced:
    return np.triu(upper) + np.triu(upper, 1).T


def _ldl(matrix: Traced, least: float) -> tuple[Traced, Traced]:
    """L and D of L D Lᵀ. No pivot falls below what rounding leaves of it, or below `least`."""
    rest, factor, pivots = matrix.copy(), np.eye(len(matrix), dtype=object), []
    for j in range(len(matrix)):
        pivots.append(maximum(rest[j, j], 1e-14 * matrix[j, j] + least))
        factor[j + 1 :, j] = rest[j + 1 :, j] * (1 / pivots[j])
        rest[j + 1 :, j + 1 :] -= np.outer(factor[j + 1 :, j], rest[j + 1 :, j])
    return factor, np.array(pivots)


def _triangularised(table: Traced) -> Traced:
    """By Householder reflections, in all columns but the last. Rows with a literal zero are passed over."""
    table = table.copy()
    for j in range(table.shape[1] - 1):
        below = [i for i in range(j + 1, len(table)) if isinstance(table[i, j], Symbol)]
        if not below:
            continue
        # The pivot's row comes last, so that the sums need not wait for the square root.
        rows, pivot = [*below, j], table[j, j]
        normal = table[rows, j]
        length = sqrt(normal[::2] @ normal[::2] + (normal[1::2] @ normal[1::2] + _TINY))
        length = where(pivot < 0.0, -length, length) if isinstance(pivot, Symbol) else length
        normal[-1] = pivot + length
        # Half the normal's squared length, exactly, so that even a column of zeros loses nothing.
        rest, half = table[rows, j + 1 :], length * normal[-1] - _TINY / 2
        table[rows, j + 1 :] = rest - np.outer(normal, (normal @ rest) * (1 / half))
        table[j, j], table[below, j] = -length, 0.0
    return table
