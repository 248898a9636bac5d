"""True paths, drawn exactly from any movement model at any times.

Each step multiplies (position, velocity) by the model's transition and adds V √Λ z, where V Λ Vᵀ is the
step's noise covariance and z is standard normal. Unlike a Cholesky factor this needs no special case where
the noise is singular, and it is how R's `MASS::mvrnorm` draws.
"""

import math
from collections.abc import Mapping
from typing import Literal

import numpy as np

from truepath.arrays import Floats
from truepath.errors import InputError
from truepath.kalman.compiling import compiled
from truepath.limits import MAX_SIMULATED_TIMES
from truepath.models import MODELS, Model, RangeModel
from truepath.simulation.r_stream import Stream
from truepath.simulation.trajectory import Trajectory


def regular_times(first: float, last: float, step: float) -> Floats:
    """`first`, `first + step` and so on, up to and including `last`.

    Example:
        >>> regular_times(0, 6, 2)
        array([0., 2., 4., 6.])
    """
    count = math.floor((last - first) / step + 1e-9) + 1
    if not 3 <= count <= MAX_SIMULATED_TIMES:
        raise InputError(
            f"From {first} to {last} by {step} is {max(count, 0):,} values. "
            f"Choose a range and step that give 3 to {MAX_SIMULATED_TIMES:,}."
        )
    return first + step * np.arange(count, dtype=float)


def simulate(
    model: str,
    parameters: Mapping[str, float],
    times: Floats,
    stream: Stream,
    *,
    axes: int = 2,
    velocity_variance: float | None = None,
    draw_order: Literal["by_axis", "by_step"] = "by_axis",
    step_first: bool = False,
) -> Trajectory:
    """A true path from the origin. A range-resident animal has its centre there, and a stationary start.

    Args:
        model: The name of a Gaussian model. In one of even steps, such as "crw", each time is one step.
        parameters: Its `sigma` and any others, by name.
        times: Rising numbers.
        stream: The random numbers: a numpy Generator, or an `RStream` for those of R.
        axes: 2 for the plane, or 1 for a line.
        velocity_variance: That of the first velocity. By default it is the model's stationary one, or zero.
        draw_order: How the stream's numbers are shared between the axes, to match other code's.
        step_first: Start one step from the origin, again to match other code.

    Returns:
        A `Trajectory` of `times` and `points`.

    Example:
        >>> rng = np.random.default_rng(1)
        >>> truth = simulate("ctcrw", {"beta": 0.5, "sigma": 3}, regular_times(0, 500, 1), rng)
    """
    law = MODELS[model]
    sigma, *shape = ordered_parameters(law, parameters)
    if step_first and not law.even_steps:
        raise InputError(f"step_first needs a model of even steps, which {model} is not. Leave it out.")
    if velocity_variance is None:
        stationary = float(law.velocity_variance(*shape))
        velocity_variance = float(sigma) ** 2 * stationary if math.isfinite(stationary) else 0.0
    intervals = np.ones(len(times) - 1) if law.even_steps else np.diff(times)
    if resident := isinstance(law, RangeModel):
        # A first step of infinite length ends in the stationary law.
        intervals = np.append(math.inf, intervals)
    drift, decay, q_pp, q_pv, q_vv, *rest = law.steps(intervals, *shape)
    retention = rest[0] if resident else np.ones(len(drift))
    roots = sigma * _square_roots(q_pp, q_pv, q_vv)
    size = axes * (1 + roots.shape[1] * len(drift))
    normals = stream.standard_normal(size).reshape(axes, -1, order="C" if draw_order == "by_axis" else "F")
    position, velocity = _walk(retention, drift, decay, roots, math.sqrt(velocity_variance), normals.copy())
    position = position[:, -len(times) :]
    if step_first:
        position += velocity
    return Trajectory(times, position[0] + 1j * position[1] if axes == 2 else position[0])


def ordered_parameters(model: Model, parameters: Mapping[str, float]) -> list[Floats]:
    """Sigma and then the model's shape parameters, or an error if others were given."""
    names = [parameter.name for parameter in (model.sigma, *model.shape_parameters)]
    if set(parameters) != set(names):
        raise InputError(
            f"The {model.name} model takes the parameters {' and '.join(names)}, but was given "
            f"{' and '.join(parameters) or 'none'}. In a config file, null takes a default away."
        )
    return [np.asarray(parameters[name], dtype=float) for name in names]


def _square_roots(q_pp: Floats, q_pv: Floats, q_vv: Floats) -> Floats:
    """V √Λ for each step, as (2, rank, steps), with the larger eigenvalue first."""
    half_difference = 0.5 * (q_pp - q_vv)
    larger = 0.5 * (q_pp + q_vv) + np.hypot(half_difference, q_pv)
    smaller = np.divide(q_pp * q_vv - q_pv**2, larger, out=np.zeros_like(larger), where=larger > 0).clip(0)
    angle = 0.5 * np.arctan2(q_pv, half_difference)
    cos, sin = np.cos(angle), np.sin(angle)
    roots = np.array([[cos, -sin], [sin, cos]]) * np.sqrt([larger, smaller])
    return np.ascontiguousarray(roots if smaller.any() else roots[:, :1])


@compiled
def _walk(
    retention: Floats, drift: Floats, decay: Floats, roots: Floats, speed: float, z: Floats
) -> tuple[Floats, Floats]:
    _, rank, steps = roots.shape
    p, v = np.zeros((len(z), steps + 1)), np.empty((len(z), steps + 1))
    for axis in range(len(z)):
        v[axis, 0] = speed * z[axis, 0]
        for t in range(steps):
            p[axis, t + 1] = retention[t] * p[axis, t] + drift[t] * v[axis, t]
            v[axis, t + 1] = decay[t] * v[axis, t]
            for k in range(rank):
                p[axis, t + 1] += roots[0, k, t] * z[axis, 1 + t * rank + k]
                v[axis, t + 1] += roots[1, k, t] * z[axis, 1 + t * rank + k]
    return p, v
