"""The Gibbs sampler for `crw`, which alternates between the path and the parameters.

A sweep draws the path by forward filtering and backward sampling. Given the path, σ² and τ² are
inverse-gamma and γ is normal. A half-Cauchy prior is an inverse-gamma whose scale is itself drawn
(Wand et al. 2011, Bayesian Analysis 6: 847), so it is conjugate too. A log-normal one takes a
Metropolis step. A draw outside its parameter's
range is refused, which leaves the truncated law unchanged.
"""

import math

import numpy as np

from truepath import kalman
from truepath.arrays import Floats
from truepath.errors import InputError, TrackError
from truepath.inference.bayes.distributions import HalfCauchy, InverseGamma, LogNormal, Normal, Prior, Uniform
from truepath.inference.bayes.priors import Priors
from truepath.inference.state_space import StateSpace
from truepath.kalman.backward import deviate, look_back, mean_given
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.forward import ERROR, LEVER, NOISE, SCALED, START_VELOCITY, Timeline, fix_at, run_forward
from truepath.kalman.matrices import adjugate, apply, diagonal, dot, root
from truepath.kalman.state import as_round, load

GAMMA, SIGMA, TAU = range(3)
# The columns of a parameter's row of `laws`. First its range; then for γ its prior's mean and precision, and
# for a variance its inverse-gamma's shape and scale, 1/scale² of a half-Cauchy, and a log-normal's
# median and precision.
LOW, HIGH = 0, 1
MEAN, PRECISION = 2, 3
SHAPE, SCALE, CAUCHY, MEDIAN, LOG_PRECISION = range(2, 7)
# The columns of `steps`: between two fixes of one step, and from one step to the next.
STAY, MOVE = 0, 1


class GibbsSampler:
    burn_in = 500

    def __init__(self, priors: Priors, chains: int, rng: np.random.Generator) -> None:
        self.space, self.rng = priors.space, rng
        start = self.space.start
        if start.velocity_variance == math.inf or not start.first_fix_counts:
            raise InputError("The Gibbs sampler needs a finite first velocity and a first fix that counts.")
        self.timeline = _every_step(self.space)
        self.laws = np.tile([0.0, math.inf, 0.0, 0.0, 0.0, 1.0, 0.0], (3, 1))
        names = self.space.names
        for row, name, law, ends in zip(self.laws, names, priors.laws, priors.ranges, strict=False):
            row[[LOW, HIGH]] = ends
            for column, number in _terms(name, law).items():
                row[column] = number
        self.values = self._first_values(chains)
        self.first_draws = int(np.clip(3e6 / len(self.timeline.kind), 500, 12_000))

    def extend(self, count: int) -> dict[str, Floats]:
        space, kept = self.space, np.empty((len(self.values), count, 3))
        stationary = space.start.velocity_variance is None
        for values, record in zip(self.values, kept, strict=True):
            settings = space.settings(values[None]).table()[0]
            arguments = self.timeline, space.measurements.axes, settings, stationary, self.laws
            _run_sweeps(*arguments, values, self.rng, record)
        return {name: kept[..., column] for column, name in enumerate(space.names)}

    def _first_values(self, chains: int) -> Floats:
        """γ ½, σ² the variance of the differenced fixes and τ² half of it. Other chains start apart."""
        measurements = self.space.measurements
        spread = math.sqrt(np.var(np.diff(measurements.position), ddof=1) / measurements.axes)
        spread = max(spread, measurements.least_error)
        values = np.tile([0.5, spread, spread / math.sqrt(2)], (chains, 1))
        values[1:] *= self.rng.uniform(0.3, 1.7, (chains - 1, 3))
        low, high = self.laws[:, LOW], self.laws[:, HIGH]
        # A value outside its range moves to just inside the nearer end.
        inset = 0.01 * np.minimum(high - low, [1.0, spread, spread])
        return values.clip(low + inset, high - inset)


def _terms(name: str, law: Prior) -> dict[int, float]:
    """A prior's entries in its row of `laws`."""
    match name, law:
        case "gamma", Normal():
            return {MEAN: law.mean, PRECISION: law.sd**-2}
        case "gamma", Uniform():
            return {}
        case "sigma" | "tau", InverseGamma():
            return {SHAPE: law.shape, SCALE: law.scale}
        case "sigma" | "tau", HalfCauchy():
            return {SHAPE: 0.5, CAUCHY: law.scale**-2}
        case "sigma" | "tau", LogNormal():
            return {MEDIAN: law.median**2, LOG_PRECISION: (2 * law.sd_of_log) ** -2}
    conjugate = "Normal or Uniform" if name == "gamma" else "HalfCauchy, InverseGamma or LogNormal"
    raise InputError(
        f"For {name} the Gibbs sampler takes a {conjugate} prior. The default sampler takes any."
    )


def _every_step(space: StateSpace) -> kalman.Timeline:
    """The fixes, and the steps that have none: γ is conjugate only to a path with no step missing."""
    if space.clock[-1] > 100 * len(space.clock):
        raise TrackError("Under 1 step in 100 has a fix, too few for the Gibbs sampler. Use the default one.")
    missing = np.setdiff1d(np.arange(space.clock[-1]), space.clock)
    before, timeline = np.searchsorted(space.clock, missing), space.at_fixes.timeline
    return kalman.Timeline(
        np.insert(timeline.fixes, before, 0.0, axis=1),
        np.insert(timeline.kind, before, kalman.UNSEEN),
        np.diff(np.insert(space.clock, before, missing)).astype(np.int64),
        timeline.round,
    )


@compiled
def _run_sweeps(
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
    if law[LOG_PRECISION]:
        loss = (
            0.5 * law[LOG_PRECISION] * (math.log(new / law[MEDIAN]) ** 2 - math.log(old / law[MEDIAN]) ** 2)
        )
        if rng.standard_exponential() < loss:
            return old
    return float(new) if law[LOW] ** 2 < new < law[HIGH] ** 2 else old
