"""Two animals at once, as their midpoint and their separation.

Two animals that travel together make the same unseen detours. Their own posteriors cannot know that, so draws
that are made apart stray apart wherever a fix is missing. Here the pair's fixes are taken together:

- The midpoint is a correlated random walk, whose pace follows that of the animals' own draws.
- One animal may follow the other, so the separation has a part that is the midpoint's velocity times a *lag*.
- The rest of it switches among regimes, by a Markov chain. In each *bond* it is an Ornstein-Uhlenbeck process
  about zero, with a spread and a timescale of its own. `APART` it is the difference of two independent walks.

Given the regimes, this is linear and Gaussian, with the state (midpoint, velocity, separation). Both axes
share one covariance. A Gibbs sampler takes in turn the parameters (by Metropolis steps on the Kalman
likelihood), the separation (by the simulation smoother of Durbin and Koopman), the regimes (by forward
filtering and backward sampling, and then in blocks) and their chances of switching.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Floats, Integers, Points
from truepath.kalman.compiling import compiled, inlined

BONDS = APART = 3

# Regimes change slowly from sweep to sweep, so there are several short chains, from starts far apart.
_CHAINS, _BURN_IN = 4, 30
# Each row of parameters holds the logarithms of a scale and a timescale: the bonds', and then the midpoint's.
# The last holds only the lag.
_MIDPOINT, _LAG = BONDS, BONDS + 1
_USUAL_LAG = 0.15
_SPREADS = np.array([0.1, 0.4, 1.6])  # the medians of their priors, in usual steps
_PRIOR_SD = 1.5
# The Dirichlet prior on switching: regimes last, and one that the fixes never call for dies out.
_SWITCHES = 0.05 + np.diag([2.0] * BONDS + [10.0])
# Fixes this close in time share one separation. Over less, its roughness alone would settle the regime.
_SAME_MOMENT = 0.15
_ACCEPTANCE = 0.35
# No real pair follows the model exactly, so however many fixes there are, they count as at most this many in
# settling the parameters: a power posterior. Without it, intervals on simulated pairs were too narrow.
_TRUSTED = 60
_LONGEST_BLOCK, _FIXES_AHEAD = 40, 4


class Sightings(NamedTuple):
    """The fixes of both animals in order, on one plane. Time is counted in steps of the run's resolution."""

    time: Floats
    position: Points
    variance: Floats  # of the error on each axis
    side: Floats  # +½ for the first animal, −½ for the second, and 0 at a time when neither was seen
    pace: Floats  # the variance on each axis of one animal's step, as a mean of the two


# The means of the midpoint c, its velocity v and the separation d, and then cc, cv, cd, vv, vd and dd.
type _Belief = tuple[complex, complex, complex, float, float, float, float, float, float]


class _Walk(NamedTuple):
    """The midpoint's transitions, from each sighting's predecessor to it."""

    drift: Floats
    decay: Floats
    noise: Floats  # (3, sightings): position, both, velocity
    lead: Floats  # the first animal's lead over the second, for each unit of velocity


class _Chain(NamedTuple):
    """The sampler's state, which its steps change in place."""

    span: Floats  # as in `_spans`
    prior: Floats  # the medians of `values`
    values: Floats
    reach: Floats  # of the proposals for each row of `values`
    regime: Integers
    gains: Floats  # these two are room for the filter
    misses: Points

    @classmethod
    def start(cls, seen: Sightings, rng: np.random.Generator) -> Self:
        step, size = math.sqrt(seen.pace.mean()), len(seen.time)
        prior = np.log([*((step * share, 2.0) for share in _SPREADS), (1.0, 0.5), (1.0, 1.0)])
        apart = np.abs(_interpolated(seen, 0.5) - _interpolated(seen, -0.5))
        regime = np.searchsorted(rng.lognormal(0.7, 0.7) * step * _SPREADS, apart)
        room = np.empty((size, 3)), np.empty(size, complex)
        return cls(_spans(seen.time), prior, prior.copy(), np.full(len(prior), 0.3), regime, *room)


def separations(seen: Sightings, time: Floats, independent: Points, rng: np.random.Generator) -> Points:
    """Draws of the first animal's place less the second's, one for each row of `independent`.

    Those are differences of the animals' own draws, and they stand wherever the two are apart.
    """
    drawn, stride = np.array(independent, complex, order="C"), np.interp(time, seen.time, np.sqrt(seen.pace))
    for rows in np.array_split(drawn, _CHAINS):
        _sample(seen, _Chain.start(seen, rng), time, stride, rows, rng)
    return drawn


def _interpolated(seen: Sightings, side: float) -> Points:
    own = seen.side == side
    return np.asarray(np.interp(seen.time, seen.time[own], seen.position[own]))


@compiled
def _sample(
    seen: Sightings, chain: _Chain, time: Floats, stride: Floats, drawn: Points, rng: np.random.Generator
) -> None:
    """After the burn-in, each sweep replaces a row of `drawn`. `stride` is the root of the pace."""
    span, _, values, _, regime, gains, misses = chain
    walk, laws = _walk(seen, values), np.empty((BONDS + 1, 2, len(span)))
    for row in range(BONDS + 1):
        _fill_law(seen, span, values, row, laws)
    velocity = np.empty(len(time), np.complex128)
    for sweep in range(_BURN_IN + len(drawn)):
        tuning = 1 / math.sqrt(1 + sweep / 4) if sweep < _BURN_IN else 0.0
        walk, laws = _move_parameters(seen, chain, walk, laws, tuning, rng)
        state = _draw_separation(seen, walk, laws, regime, gains, misses, rng)
        switches = _draw_switches(regime, span, rng)
        _draw_regimes(state[0], span, laws, switches, regime, rng)
        _redraw_blocks(seen, walk, laws, regime, span, switches, gains, misses, rng)
        if sweep >= _BURN_IN:
            own, lead = drawn[sweep - _BURN_IN], walk.lead[0] / math.sqrt(seen.pace[0])
            velocity[:] = 0j
            _bridge(seen.time, state[1], chain, True, time, velocity, rng)
            for i in range(len(time)):
                own[i] -= lead * stride[i] * velocity[i]
            _bridge(seen.time, state[0], chain, False, time, own, rng)
            for i in range(len(time)):
                own[i] += lead * stride[i] * velocity[i]


@compiled
def _move_parameters(
    seen: Sightings, chain: _Chain, walk: _Walk, laws: Floats, tuning: float, rng: np.random.Generator
) -> tuple[_Walk, Floats]:
    """A Metropolis step for each row of values. A bond that is not in use is drawn from its prior."""
    span, prior, values, reach, regime, gains, misses = chain
    height, fixes, used = _filter(seen, seen.position, walk, laws, regime, gains, misses), 0, 0
    for i in range(len(span)):
        fixes, used = fixes + (seen.side[i] != 0), used | 1 << regime[i]
    for row in range(len(values)):
        unused, before, odds = row < BONDS and not used >> row & 1, (values[row, 0], values[row, 1]), 0.0
        for j in range(2):
            centre, sd = (prior[row, j], _PRIOR_SD) if unused else (before[j], reach[row])
            values[row, j] = centre + sd * rng.standard_normal()
            odds += (before[j] - prior[row, j]) ** 2 - (values[row, j] - prior[row, j]) ** 2
        new_walk = walk if row < BONDS else _walk(seen, values)
        new_laws = laws if unused or row == _LAG else laws.copy()
        if row != _LAG:
            _fill_law(seen, span, values, row, new_laws)
        if unused:
            continue
        proposed = _filter(seen, seen.position, new_walk, new_laws, regime, gains, misses)
        odds = odds / (2 * _PRIOR_SD**2) + (proposed - height) * _TRUSTED / (_TRUSTED + fixes)
        accepted = -rng.exponential() < odds
        reach[row] *= math.exp(tuning * (accepted - _ACCEPTANCE))
        if accepted:
            walk, laws, height = new_walk, new_laws, proposed
        else:
            values[row, 0], values[row, 1] = before
    return walk, laws


@compiled
def _fill_law(seen: Sightings, span: Floats, values: Floats, regime: int, laws: Floats) -> None:
    """For each sighting: the share of the separation that this regime keeps, and the variance it gains."""
    variance, memory = math.exp(2 * values[regime, 0]), math.exp(values[regime, 1])
    # The midpoint's row lends its timescale to the two independent walks.
    whole = _roaming(1.0, memory, -math.expm1(-1 / memory))
    for i in range(len(span)):
        lost = -math.expm1(span[i] / -memory)
        if regime == APART:
            kept, gained = 1.0, 2 * seen.pace[i] * _roaming(span[i], memory, lost) / whole
        else:
            kept, gained = 1 - lost, variance * lost * (2 - lost)
        laws[regime, 0, i], laws[regime, 1, i] = kept, gained


@inlined
def _roaming(interval: float, memory: float, lost: float) -> float:
    """The variance of a step, for a velocity of unit variance that loses this share of itself meanwhile."""
    return 2 * memory * (interval - memory * lost)


@compiled
def _walk(seen: Sightings, values: Floats) -> _Walk:
    size, memory = len(seen.time), math.exp(values[_MIDPOINT, 1])
    scale = math.exp(values[_MIDPOINT, 0]) / math.sqrt(_roaming(1.0, memory, -math.expm1(-1 / memory)))
    walk = _Walk(np.empty(size), np.empty(size), np.empty((3, size)), np.empty(size))
    for i in range(size):
        interval, speed = seen.time[i] - seen.time[max(i - 1, 0)], scale * math.sqrt(seen.pace[i])
        lost = -math.expm1(interval / -memory)
        drift = speed * memory * lost
        walk.drift[i], walk.decay[i], walk.lead[i] = drift, 1 - lost, _USUAL_LAG * values[_LAG, 0] * speed
        walk.noise[0, i] = max(speed**2 * _roaming(interval, memory, lost) - drift**2, 0.0)
        walk.noise[1, i], walk.noise[2, i] = drift * lost, lost * (2 - lost)
    return walk


@compiled
def _draw_switches(regime: Integers, span: Floats, rng: np.random.Generator) -> Floats:
    """Each row of chances from its Dirichlet posterior."""
    switches, before = _SWITCHES.copy(), regime[0]
    for i in range(1, len(span)):
        if span[i]:
            switches[before, regime[i]] += 1
            before = regime[i]
    for j in range(len(switches)):
        total = 0.0
        for k in range(len(switches)):
            switches[j, k] = rng.standard_gamma(switches[j, k]) + 1e-9
            total += switches[j, k]
        for k in range(len(switches)):
            switches[j, k] /= total
    return switches


@compiled
def _spans(time: Floats) -> Floats:
    """The time over which the separation moves on to each sighting, or 0 if it stays as at the last."""
    span, last = np.zeros(len(time)), time[0] - 1e4
    for i in range(len(time)):
        if time[i] - last >= _SAME_MOMENT:
            span[i], last = time[i] - last, time[i]
    return span


@inlined
def _normal(rng: np.random.Generator) -> complex:
    return complex(rng.standard_normal(), rng.standard_normal())


@compiled
def _filter(
    seen: Sightings, fixes: Points, walk: _Walk, laws: Floats, regime: Integers, gains: Floats, misses: Points
) -> float:
    """The log-likelihood. It leaves each sighting's gains and weighted innovation for the smoother."""
    return _advance(_start(seen, fixes), 0, len(fixes), seen, fixes, walk, laws, regime, gains, misses)[1]


@inlined
def _start(seen: Sightings, fixes: Points) -> _Belief:
    """The first span is so long that the separation forgets this start."""
    return fixes[0], 0j, 0j, 1e4 * seen.pace[0] + seen.variance[0], 0.0, 0.0, 1.0, 0.0, 0.0


@compiled
def _advance(
    belief: _Belief,
    first: int,
    end: int,
    seen: Sightings,
    fixes: Points,
    walk: _Walk,
    laws: Floats,
    regime: Integers,
    gains: Floats,
    misses: Points,
) -> tuple[_Belief, float]:
    """The Kalman filter over some sightings, and their log-likelihood."""
    c, v, d, cc, cv, cd, vv, vd, dd = belief
    squares, logs, product = 0.0, 0.0, 1.0
    for i in range(first, end):
        drift, decay, kept = walk.drift[i], walk.decay[i], laws[regime[i], 0, i]
        c, v, d = c + drift * v, decay * v, kept * d
        cc += drift * (2 * cv + drift * vv) + walk.noise[0, i]
        cv, cd = decay * (cv + drift * vv) + walk.noise[1, i], kept * (cd + drift * vd)
        vv, vd = decay * decay * vv + walk.noise[2, i], decay * kept * vd
        dd = kept * kept * dd + laws[regime[i], 1, i]
        side, lead = seen.side[i], seen.side[i] * walk.lead[i]
        with_c, with_v = cc + lead * cv + side * cd, cv + lead * vv + side * vd
        with_d = cd + lead * vd + side * dd
        weight = 1 / (with_c + lead * with_v + side * with_d + seen.variance[i]) if side else 0.0
        miss = fixes[i] - c - lead * v - side * d
        misses[i] = weight * miss
        c, v, d = c + with_c * misses[i], v + with_v * misses[i], d + with_d * misses[i]
        gains[i, 0], gains[i, 1], gains[i, 2] = with_c * weight, with_v * weight, with_d * weight
        cc, cv, cd = cc - with_c * gains[i, 0], cv - with_v * gains[i, 0], cd - with_d * gains[i, 0]
        vv, vd, dd = vv - with_v * gains[i, 1], vd - with_d * gains[i, 1], dd - with_d * gains[i, 2]
        squares += weight * (miss.real**2 + miss.imag**2)
        # One logarithm serves many sightings.
        product *= weight if side else 1.0
        if not 1e-100 < product < 1e100:
            logs, product = logs + math.log(product), 1.0
    return (c, v, d, cc, cv, cd, vv, vd, dd), logs + math.log(product) - squares / 2


@compiled
def _redraw_blocks(
    seen: Sightings,
    walk: _Walk,
    laws: Floats,
    regime: Integers,
    span: Floats,
    switches: Floats,
    gains: Floats,
    misses: Points,
    rng: np.random.Generator,
) -> None:
    """Metropolis steps on blocks of regimes, with the state integrated out, proposed from their prior.

    Where fixes are missing, a drawn separation and its regimes would otherwise hold each other in place.
    """
    moved, kinds, fixes = np.append(np.flatnonzero(span), len(span)), len(switches), seen.position
    onward, proposed = np.empty((_LONGEST_BLOCK, kinds)), regime.copy()
    row, done, belief = 1, 0, _start(seen, fixes)
    while row < len(moved) - 2:
        last = min(row + 1 + int(_LONGEST_BLOCK * rng.random() ** 2), len(moved) - 2)
        first, end = moved[row], moved[last]
        # The chance of reaching the regime that follows the block, from each regime at each of its rows.
        for r in range(last - row - 1, -1, -1):
            for k in range(kinds):
                onward[r, k] = switches[k, regime[end]] if r == last - row - 1 else 0.0
                for j in range(kinds if r < last - row - 1 else 0):
                    onward[r, k] += switches[k, j] * onward[r + 1, j]
        before, changed = regime[first - 1], False
        for r in range(last - row):
            before = _choose(onward[r], switches[before], rng)
            changed |= before != regime[moved[row + r]]
            proposed[moved[row + r] : moved[row + r + 1]] = before
        if changed:
            belief, _ = _advance(belief, done, first, seen, fixes, walk, laws, regime, gains, misses)
            done, stop = first, _forgotten_by(seen.side, end)
            _, old = _advance(belief, first, stop, seen, fixes, walk, laws, regime, gains, misses)
            _, new = _advance(belief, first, stop, seen, fixes, walk, laws, proposed, gains, misses)
            accepted = -rng.exponential() < new - old
            for i in range(first, end):  # assigning one slice to another takes seconds to compile
                regime[i] = proposed[i] = proposed[i] if accepted else regime[i]
        row = last


@inlined
def _forgotten_by(side: Floats, start: int) -> int:
    """Once both animals have been seen a few more times, later fixes say little of earlier regimes."""
    ones = others = 0
    for i in range(start, min(start + _LONGEST_BLOCK * _FIXES_AHEAD, len(side))):
        ones, others = ones + (side[i] > 0), others + (side[i] < 0)
        if min(ones, others) >= _FIXES_AHEAD:
            break
    return i + 1


@inlined
def _choose(weights: Floats, more: Floats, rng: np.random.Generator) -> int:
    """An index, with chances in proportion to the products of the two."""
    total = 0.0
    for k in range(len(weights)):
        total += weights[k] * more[k]
    left = total * rng.random()
    for k in range(len(weights) - 1):
        left -= weights[k] * more[k]
        if left < 0:
            return k
    return len(weights) - 1


@compiled
def _draw_separation(
    seen: Sightings,
    walk: _Walk,
    laws: Floats,
    regime: Integers,
    gains: Floats,
    misses: Points,
    rng: np.random.Generator,
) -> Points:
    """(2, sightings): the separation without its lag, and the velocity.

    It is a draw from the prior, plus the smoothed state for what that draw leaves of the fixes.
    """
    size = len(regime)
    drawn, shifts = np.empty((2, size), np.complex128), np.empty((2, size), np.complex128)
    left = np.empty(size, np.complex128)
    c, v, d = 0j, _normal(rng), 0j
    for i in range(size):
        shock, sd = _normal(rng), math.sqrt(walk.noise[2, i])
        shared = walk.noise[1, i] / sd if sd > 0 else 0.0
        own = math.sqrt(max(walk.noise[0, i] - shared**2, 0.0))
        c, v = c + walk.drift[i] * v + shared * shock + own * _normal(rng), walk.decay[i] * v + sd * shock
        d = laws[regime[i], 0, i] * d + math.sqrt(laws[regime[i], 1, i]) * _normal(rng)
        drawn[0, i], drawn[1, i] = d, v
        error = math.sqrt(seen.variance[i]) * _normal(rng)
        left[i] = seen.position[i] - c - seen.side[i] * (d + walk.lead[i] * v) - error
    _filter(seen, left, walk, laws, regime, gains, misses)
    # The disturbance smoother: backwards for the shift of each step's noise, then forwards to add them up.
    on_c = on_v = on_d = 0j
    for i in range(size - 1, -1, -1):
        pull = misses[i] - gains[i, 0] * on_c - gains[i, 1] * on_v - gains[i, 2] * on_d
        on_c, on_v, on_d = on_c + pull, on_v + seen.side[i] * walk.lead[i] * pull, on_d + seen.side[i] * pull
        shifts[0, i] = laws[regime[i], 1, i] * on_d
        shifts[1, i] = walk.noise[1, i] * on_c + walk.noise[2, i] * on_v
        on_v, on_d = walk.drift[i] * on_c + walk.decay[i] * on_v, laws[regime[i], 0, i] * on_d
    d, v = 0j, on_v
    for i in range(size):
        d, v = laws[regime[i], 0, i] * d + shifts[0, i], walk.decay[i] * v + shifts[1, i]
        drawn[0, i] += d
        drawn[1, i] += v
    return drawn


@compiled
def _draw_regimes(
    separation: Points,
    span: Floats,
    laws: Floats,
    switches: Floats,
    regime: Integers,
    rng: np.random.Generator,
) -> None:
    moved, kinds = np.flatnonzero(span), len(switches)
    chances, surprise = np.empty((len(moved), kinds)), np.empty(kinds)
    for row in range(len(moved)):
        i = moved[row]
        before = separation[i - 1] if i else 0j
        for k in range(kinds):
            miss = separation[i] - laws[k, 0, i] * before
            surprise[k] = (miss.real**2 + miss.imag**2) / (2 * laws[k, 1, i])
        least, total = surprise.min(), 0.0
        for k in range(kinds):
            prior = 0.0
            for j in range(kinds):
                prior += chances[row - 1, j] * switches[j, k] if row else 1.0
            chances[row, k] = prior * math.exp(max(least - surprise[k], -200.0)) / laws[k, 1, i]
            total += chances[row, k]
        for k in range(kinds):
            chances[row, k] /= total
    end, chosen, into = len(span), 0, np.empty(kinds)
    for row in range(len(moved) - 1, -1, -1):
        for k in range(kinds):
            into[k] = switches[k, chosen] if end < len(span) else 1.0
        chosen = _choose(chances[row], into, rng)
        regime[moved[row] : end] = chosen
        end = moved[row]


@compiled
def _bridge(
    knots: Floats,
    state: Points,
    chain: _Chain,
    is_velocity: bool,
    time: Floats,
    found: Points,
    rng: np.random.Generator,
) -> None:
    """Ornstein-Uhlenbeck bridges, from each time to the next knot. Where no bond holds, `found` stays.

    The velocity is a bond of its own, with a spread of 1, and it moves at every sighting.
    """
    then, last, after = knots[0], state[0], 1
    for i in range(len(time)):
        now = time[i]
        while after < len(knots) and (knots[after] < now or not (is_velocity or chain.span[after])):
            if is_velocity or chain.span[after]:
                then, last = knots[after], state[after]
            after += 1
        if after == len(knots) or now < then or (chain.regime[after] == APART and not is_velocity):
            continue
        row = _MIDPOINT if is_velocity else chain.regime[after]
        spread, memory = (
            1.0 if is_velocity else math.exp(chain.values[row, 0]),
            math.exp(chain.values[row, 1]),
        )
        behind, ahead = math.exp((then - now) / memory), math.exp((now - knots[after]) / memory)
        since, until, whole = 1 - behind**2, 1 - ahead**2, max(1 - (behind * ahead) ** 2, 1e-300)
        mean = (behind * until * last + ahead * since * state[after]) / whole
        then, last = now, mean + spread * math.sqrt(since * until / whole) * _normal(rng)
        found[i] = last
