"""One chain of the conjugate Gibbs sampler for the correlated random walk, compiled whole.

A sweep draws the path by forward filtering and backward sampling. Given the path, σ² and τ² are
inverse-gamma and γ is normal. A half-Cauchy prior is an inverse-gamma whose scale is itself drawn
(Wand et al. 2011, Bayesian Analysis 6: 847), so it is conjugate too. A draw outside its parameter's
range is refused, which leaves the truncated law unchanged.
"""

import math

import numpy as np

from truepath.arrays import Floats, Points
from truepath.compiling import compiled, inlined
from truepath.kalman.backward import run_draws
from truepath.kalman.forward import (
    ERROR,
    FILTERED_SIZE,
    NOISE,
    SCALED,
    START_VELOCITY,
    Timeline,
    run_forward,
)
from truepath.kalman.matrices import adjugate, apply, dot

GAMMA, SIGMA, TAU = range(3)
# The columns of a parameter's row of `laws`. First its range; then for γ its prior's mean and precision, and
# for a variance its inverse-gamma's shape and scale, and 1/scale² of a half-Cauchy.
LOW, HIGH = 0, 1
MEAN, PRECISION = 2, 3
SHAPE, SCALE, CAUCHY = 2, 3, 4
# The columns of `steps`: between two fixes of one step, and from one step to the next.
STAY, MOVE = 0, 1


@compiled
def run_sweeps(
    timeline: Timeline,
    axes: int,
    settings: Floats,
    stationary: bool,
    laws: Floats,
    values: Floats,
    rng: np.random.Generator,
    kept: Floats,
) -> None:
    """Move `values` on by a sweep for each row of `kept`, and record them there."""
    size = len(timeline.kind)
    filtered = np.zeros((size, FILTERED_SIZE))
    paths = np.zeros((1, size, 2), np.complex128)
    steps = np.array([[0.0, 1.0], [1.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 1.0]])
    gamma, noise, error = values[GAMMA], values[SIGMA] ** 2, values[TAU] ** 2
    shocks, errors = axes * (timeline.step == MOVE).sum(), axes * (timeline.kind == SCALED).sum()
    for sweep in range(len(kept)):
        steps[1, MOVE], settings[NOISE], settings[ERROR] = gamma, noise, error
        if stationary:
            settings[START_VELOCITY] = noise / (1.0 - gamma * gamma)
        _fill_with_normals(paths[0], axes, rng)
        if timeline.round:
            run_forward(timeline, steps, settings, True, True, filtered)
            run_draws(timeline, steps, settings, filtered, True, paths)
        else:
            run_forward(timeline, steps, settings, False, True, filtered)
            run_draws(timeline, steps, settings, filtered, False, paths)

        before, both, squares = _velocity_sums(timeline, paths[0], gamma)
        first = dot(paths[0, 0, 1], paths[0, 0, 1]) if stationary else 0.0
        squares += (1.0 - gamma * gamma) * first
        noise = _draw_variance(noise, shocks + axes * stationary, squares, laws[SIGMA], rng)
        if errors:
            error = _draw_variance(error, errors, _error_squares(timeline, paths[0]), laws[TAU], rng)
        law = laws[GAMMA]
        precision = law[PRECISION] + before / noise
        proposed = (law[PRECISION] * law[MEAN] + both / noise) / precision
        proposed += rng.standard_normal() / math.sqrt(precision)
        if law[LOW] < proposed < law[HIGH]:
            # A stationary first velocity is not conjugate to γ, so a Metropolis step allows for it.
            was, now = 1.0 - gamma * gamma, 1.0 - proposed * proposed
            if not stationary or -2.0 * rng.standard_exponential() < (
                axes * math.log(now / was) - (now - was) * first / noise
            ):
                gamma = proposed
        kept[sweep, GAMMA], kept[sweep, SIGMA], kept[sweep, TAU] = gamma, math.sqrt(noise), math.sqrt(error)
    values[GAMMA], values[SIGMA], values[TAU] = gamma, math.sqrt(noise), math.sqrt(error)


@inlined
def _fill_with_normals(path: Points, axes: int, rng: np.random.Generator) -> None:
    """The next state pins each position but the last, so only that one needs a normal."""
    for i in range(len(path)):
        path[i, 0], path[i, 1] = 0j, _normal(axes, rng)
    path[-1, 0] = _normal(axes, rng)


@inlined
def _normal(axes: int, rng: np.random.Generator) -> complex:
    return complex(rng.standard_normal(), rng.standard_normal() if axes == 2 else 0.0)


@inlined
def _velocity_sums(timeline: Timeline, path: Points, gamma: float) -> tuple[float, float, float]:
    """Over the steps: Σ v², Σ v v′ and Σ (v′ − γ v)²."""
    before, both, squares = 0.0, 0.0, 0.0
    for i in range(len(timeline.step)):
        if timeline.step[i] == MOVE:
            v, shock = path[i, 1], path[i + 1, 1] - gamma * path[i, 1]
            before, both, squares = (
                before + dot(v, v),
                both + dot(v, path[i + 1, 1]),
                squares + dot(shock, shock),
            )
    return before, both, squares


@inlined
def _error_squares(timeline: Timeline, path: Points) -> float:
    fixes, squares = timeline.fixes, 0.0
    for i in range(len(path)):
        if timeline.kind[i] == SCALED:
            miss = complex(fixes[0, i], fixes[1, i]) - path[i, 0]
            stated = (fixes[2, i], fixes[3, i], fixes[3, i], fixes[4, i])
            squares += dot(miss, apply(adjugate(stated), miss)) / fixes[5, i]
    return squares


@inlined
def _draw_variance(old: float, count: int, squares: float, law: Floats, rng: np.random.Generator) -> float:
    scale = law[SCALE] + (rng.standard_exponential() / (1.0 / old + law[CAUCHY]) if law[CAUCHY] else 0.0)
    new = (scale + 0.5 * squares) / rng.standard_gamma(law[SHAPE] + 0.5 * count)
    return float(new) if law[LOW] ** 2 < new < law[HIGH] ** 2 else old
