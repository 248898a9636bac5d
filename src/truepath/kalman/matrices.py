"""2×2 matrices as tuples (xx, xy, yx, yy), which the compiler keeps in registers."""

import math

from truepath.kalman.compiling import inlined

type Matrix = tuple[float, float, float, float]

ZERO = (0.0, 0.0, 0.0, 0.0)
IDENTITY = (1.0, 0.0, 0.0, 1.0)


@inlined
def diagonal(k: float) -> Matrix:
    return k, 0.0, 0.0, k


@inlined
def scale(k: float, a: Matrix) -> Matrix:
    return k * a[0], k * a[1], k * a[2], k * a[3]


@inlined
def add(a: Matrix, k: float, b: Matrix) -> Matrix:
    """a + k·b"""
    return a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2], a[3] + k * b[3]


@inlined
def times(a: Matrix, b: Matrix) -> Matrix:
    return (
        a[0] * b[0] + a[1] * b[2],
        a[0] * b[1] + a[1] * b[3],
        a[2] * b[0] + a[3] * b[2],
        a[2] * b[1] + a[3] * b[3],
    )


@inlined
def apply(a: Matrix, z: complex) -> complex:
    return complex(a[0] * z.real + a[1] * z.imag, a[2] * z.real + a[3] * z.imag)


@inlined
def dot(w: complex, z: complex) -> float:
    return w.real * z.real + w.imag * z.imag


@inlined
def outer(w: complex, z: complex) -> Matrix:
    return w.real * z.real, w.real * z.imag, w.imag * z.real, w.imag * z.imag


@inlined
def transpose(a: Matrix) -> Matrix:
    return a[0], a[2], a[1], a[3]


@inlined
def symmetric(a: Matrix) -> Matrix:
    """Rounding makes a covariance lopsided, and on thin ellipses the difference would grow."""
    return a[0], a[1], a[1], a[3]


@inlined
def adjugate(a: Matrix) -> Matrix:
    return a[3], -a[1], -a[2], a[0]


@inlined
def determinant(a: Matrix) -> float:
    return a[0] * a[3] - a[1] * a[2]


@inlined
def inverse(a: Matrix) -> Matrix:
    """The inverse of a covariance, or zero where there is no variance to learn from."""
    size = determinant(a)
    return scale(1.0 / size if size > 0.0 else 0.0, adjugate(a))


@inlined
def decorrelate(a: Matrix) -> tuple[Matrix, Matrix]:
    """A covariance's inverse as Uᵀ W U, where U frees y from x and W holds the two precisions.

    On a thin ellipse a product with the inverse itself loses twice the digits that these factors do.
    """
    first = 1.0 / a[0] if a[0] > 0.0 else 0.0
    slope = a[1] * first
    rest = a[3] - slope * a[1]
    return (1.0, 0.0, -slope, 1.0), (first, 0.0, 0.0, 1.0 / rest if rest > 0.0 else 0.0)


@inlined
def root(a: Matrix) -> Matrix:
    """The lower Cholesky factor of a covariance that may be singular."""
    xx = math.sqrt(max(a[0], 0.0))
    yx = a[2] / xx if xx > 0.0 else 0.0
    return xx, 0.0, yx, math.sqrt(max(a[3] - yx * yx, 0.0))
