"""One chain of the conjugate Gibbs sampler for the correlated random walk, compiled whole.

A sweep draws the path by forward filtering and backward sampling. Given the path, σ² and τ² are
inverse-gamma and γ is normal. A half-Cauchy prior is an inverse-gamma whose scale is itself drawn
(Wand et al. 2011, Bayesian Analysis 6: 847), so it is conjugate too. A draw outside its parameter's
range is refused, which leaves the truncated law unchanged.
"""

import math

import numpy as np

from truepath.arrays import Floats
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.forward import ERROR, LEVER, NOISE, SCALED, START_VELOCITY, Timeline, fix_at, run_forward
from truepath.kalman.matrices import adjugate, apply, diagonal, dot, root
from truepath.kalman.reverse import deviate, look_back, mean_given
from truepath.kalman.state import as_round, load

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
    filtered = np.empty((len(timeline.kind), LEVER + 1))
    steps = np.array([[0.0, 1.0], [1.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 1.0]])
    gamma, noise, error = values[GAMMA], values[SIGMA] ** 2, values[TAU] ** 2
    shocks, errors = axes * (timeline.step == MOVE).sum(), axes * (timeline.kind == SCALED).sum()
    for sweep in range(len(kept)):
        steps[1, MOVE], settings[NOISE], settings[ERROR] = gamma, noise, error
        if stationary:
            settings[START_VELOCITY] = noise / (1.0 - gamma * gamma)
        if timeline.round:
            run_forward(timeline, steps, settings, True, True, filtered)
            sums = _draw_path(timeline, gamma, noise, filtered, True, axes, rng)
        else:
            run_forward(timeline, steps, settings, False, True, filtered)
            sums = _draw_path(timeline, gamma, noise, filtered, False, axes, rng)
        before, both, jolts, misses, first = sums

        jolts += stationary * (1.0 - gamma * gamma) * first
        noise = _draw_variance(noise, shocks + axes * stationary, jolts, laws[SIGMA], rng)
        if errors:
            error = _draw_variance(error, errors, misses, laws[TAU], rng)
        law = laws[GAMMA]
        precision = law[PRECISION] + before / noise
        proposed = (law[PRECISION] * law[MEAN] + both / noise) / precision
        proposed += rng.standard_normal() / math.sqrt(precision)
        if law[LOW] < proposed < law[HIGH]:
            # A stationary first velocity is not conjugate to γ, so a Metropolis step allows for it.
            was, now = 1.0 - gamma * gamma, 1.0 - proposed * proposed
            gain = 0.5 * (axes * math.log(now / was) - (now - was) * first / noise) if stationary else 0.0
            if gain + rng.standard_exponential() > 0.0:
                gamma = proposed
        kept[sweep, GAMMA], kept[sweep, SIGMA], kept[sweep, TAU] = gamma, math.sqrt(noise), math.sqrt(error)
    values[:] = kept[-1]


@inlined
def _draw_path(
    timeline: Timeline,
    gamma: float,
    noise: float,
    filtered: Floats,
    round: bool,
    axes: int,
    rng: np.random.Generator,
) -> tuple[float, float, float, float, float]:
    """Draw a path and keep only Σ v², Σ v v′, Σ (v′ − γ v)², the squared errors, and the first v².

    This is the core's backward pass with the step's zeros spelled out, which halves the work. Given the
    next position only the velocity is free.
    """
    step, last = (1.0, gamma, 0.0, 0.0, noise), len(filtered) - 1
    state = load(filtered, last)
    dp, dv = deviate(state[2:], _normal(axes, rng), _normal(axes, rng))
    p, v = state[0] + dp, state[1] + dv
    before, both, jolts, misses = 0.0, 0.0, 0.0, _miss(timeline, last, p, round)
    for i in range(last - 1, -1, -1):
        if timeline.step[i] == MOVE:
            state, later = as_round(load(filtered, i)) if round else load(filtered, i), v
            J, covariance = look_back(state, step, math.inf, 0.0)
            spread = diagonal(covariance[2][0]) if round else covariance[2]
            v = mean_given(state, step, J, p, later)[1] + apply(root(spread), _normal(axes, rng))
            p -= v
            before += dot(v, v)
            both += dot(v, later)
            jolts += dot(later - gamma * v, later - gamma * v)
        misses += _miss(timeline, i, p, round)
    return before, both, jolts, misses, dot(v, v)


@inlined
def _normal(axes: int, rng: np.random.Generator) -> complex:
    return complex(rng.standard_normal(), rng.standard_normal() if axes == 2 else 0.0)


@inlined
def _miss(timeline: Timeline, i: int, position: complex, round: bool) -> float:
    """The squared error of a fix whose size tau sets, in units of its stated error."""
    if timeline.kind[i] != SCALED:
        return 0.0
    z, stated, size = fix_at(timeline.fixes, i, 1.0, round)
    miss = z - position
    return dot(miss, miss) / stated[0] if round else dot(miss, apply(adjugate(stated), miss)) / size


@inlined
def _draw_variance(old: float, count: int, squares: float, law: Floats, rng: np.random.Generator) -> float:
    scale = law[SCALE] + (rng.standard_exponential() / (1.0 / old + law[CAUCHY]) if law[CAUCHY] else 0.0)
    new = (scale + 0.5 * squares) / rng.standard_gamma(law[SHAPE] + 0.5 * count)
    return float(new) if law[LOW] ** 2 < new < law[HIGH] ** 2 else old
