"""The adaptive model by brute force: matrix exponentials, dense Gaussians, and every history in turn.

It takes the product's tables as data, and none of its algorithms.
"""

from itertools import product

import numpy as np
from scipy.linalg import expm


def step(interval, speed, rate, diffusion):
    """drift, decay, q_pp, q_pv and q_vv, by Van Loan's method on a short piece that is then doubled."""
    doublings = max(int(np.log2(1 + rate * interval)) + 1, 0)
    motion, noise = np.array([[0, speed], [0, -rate]]), np.diag([diffusion, 2 * rate])
    blocks = expm(np.block([[-motion, noise], [0 * noise, motion.T]]) * interval / 2**doublings)
    F = blocks[2:, 2:].T
    Q = F @ blocks[:2, 2:]
    for _ in range(doublings):
        F, Q = F @ F, F @ Q @ F.T + Q
    return np.array([F[0, 1], F[1, 1], Q[0, 0], Q[0, 1], Q[1, 1]])


def state_covariance(steps, far):
    """On one axis, of p₀, v₀, p₁, v₁ and so on, for `steps` of shape (..., spans, 5)."""
    size = 2 * steps.shape[-2] + 2
    links, shocks = np.zeros((2, *steps.shape[:-2], size, size))
    shocks[..., 0, 0], shocks[..., 1, 1] = far, 1.0
    for span in range(steps.shape[-2]):
        drift, decay, q_pp, q_pv, q_vv = np.moveaxis(steps[..., span, :], -1, 0)
        p, v = 2 * span + 2, 2 * span + 3
        links[..., p, p - 2], links[..., p, v - 2], links[..., v, v - 2] = 1.0, drift, decay
        shocks[..., p, p], shocks[..., p, v], shocks[..., v, p], shocks[..., v, v] = q_pp, q_pv, q_pv, q_vv
    spread = np.linalg.inv(np.eye(size) - links)
    return spread @ shocks @ spread.mT


def measurements(course, mixing, parts):
    """For rows of parts: the stacked fixes about the first, their errors' covariance, and which are tame."""
    axes, fixes, count = 1 + course.planar, np.arange(parts.shape[1]), course.parts.shape[1]
    table = course.parts[fixes, parts % count]
    blocks = table[..., [[2, 3], [3, 4]]] * mixing[course.group, parts % count, 0][..., None, None]
    errors = np.einsum("hiab,ij->hiajb", blocks[..., :axes, :axes], np.eye(len(fixes)))
    offsets = (table[..., :axes] - course.parts[0, -1, :axes]).reshape(len(parts), -1)
    return offsets, errors.reshape(*offsets.shape, -1), np.repeat(parts < count, axes, axis=1)


def log_normal(offsets, covariance):
    """Without its 2π, like the product's densities."""
    squares = (offsets * np.linalg.solve(covariance, offsets[..., None])[..., 0]).sum(axis=-1)
    return -(squares + np.linalg.slogdet(covariance)[1]) / 2


def log_chain(course, law, levels):
    onward = law.switches[course.switch_at[1:-1], levels[:, :-1], levels[:, 1:]]
    return np.log(law.share[levels[:, 0]]) + np.log(onward).sum(axis=1)


def steps_of(course, law, levels, leaps):
    return law.steps[course.step_at, :, levels] + np.outer(leaps, [0, 0, 1, 0, 0])


def log_fixes(course, law, levels, parts, leaps):
    """(rows of levels, rows of parts): the density of the tame fixes' measurements."""
    seen = 2 * np.flatnonzero(course.fix_at >= 0)
    moves = state_covariance(steps_of(course, law, levels, leaps), course.far)[:, seen[:, None], seen]
    offsets, errors, tame = measurements(course, law.mixing, parts)
    both = np.kron(moves, np.eye(1 + course.planar))[:, None] + errors
    return log_normal(offsets * tame, np.where(tame[:, None] & tame[..., None], both, np.eye(tame.shape[1])))


def part_chances(course, law):
    chances = law.mixing[course.group, :, 1] * course.parts[..., 6]
    return np.column_stack([chances, np.full(len(chances), course.wild)])


def every_level(course, law):
    return np.array(list(product(range(len(law.share)), repeat=len(course.step_at))))


def every_history(course, law, leaps):
    """Rows of levels, rows of parts, and the joint log density of each pair with the fixes."""
    levels, chances = every_level(course, law), part_chances(course, law)
    parts = np.array(list(product(*map(np.flatnonzero, chances))))
    log_parts = np.log(chances[np.arange(len(chances)), parts]).sum(axis=1)
    log_prior = log_chain(course, law, levels)[:, None] + log_parts
    return levels, parts, log_prior + log_fixes(course, law, levels, parts, leaps)
