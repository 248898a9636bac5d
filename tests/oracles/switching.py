"""The adaptive model by brute force: matrix exponentials, dense Gaussians, and every history in turn.

It takes one lane of the product's tables as data, and none of its algorithms. On each axis the state is the
slow error, the position, the home and the heading.
"""

from itertools import product

import numpy as np
from scipy.linalg import block_diag, expm


def step(motion, span):
    """The transition and the noise, by Van Loan's method on a short piece that is then doubled."""
    speed, diffusion, wander, forgetting, pull, follow, drift = motion
    rates = np.array(
        [[-drift, 0, 0, 0], [0, -pull, pull, speed], [0, follow, -follow, 0], [0, 0, 0, -forgetting]]
    )
    noise = np.diag([2 * drift, diffusion, wander, 2 * forgetting])
    doublings = int(np.log2(1 + max(drift, forgetting, pull + follow) * span)) + 1
    blocks = expm(np.block([[-rates, noise], [0 * noise, rates.T]]) * span / 2**doublings)
    F = blocks[4:, 4:].T
    Q = F @ blocks[:4, 4:]
    for _ in range(doublings):
        F, Q = F @ F, F @ Q @ F.T + Q
    return F, Q


def state_covariance(track, law, spans, levels):
    """Of the states at the first knot and at the end of each span, stacked, on both axes."""
    home = law.steps[-1, 0, -3, 0]
    first = np.diag([1.0, 0.0, home, 1.0]) + track.leaps[0] * np.outer([0, 1, 1, 0], [0, 1, 1, 0])
    steps = [step(law.motions[0, level, :, 0], span) for level, span in zip(levels, spans, strict=True)]
    links = np.zeros((4 * len(spans) + 4,) * 2)
    links[4:, :-4] = block_diag(*(F for F, _ in steps))
    spread = np.linalg.inv(np.eye(len(links)) - links)
    return np.kron(spread @ block_diag(first, *(Q for _, Q in steps)) @ spread.T, np.eye(2))


def measurements(track, law, points, parts, size):
    """The rows that take the stacked states to the fixes at these points, their values and variances."""
    rows, fixes = np.zeros((len(parts), 2, size)), np.arange(len(parts))
    for fix, point in enumerate(points):
        own = track.fixes[fix, :8].reshape(2, 4) * [law.errors[0, 0], law.errors[0, 0], 1, 1]
        rows[fix, :, 8 * point : 8 * point + 4] = own
    sound = parts < track.parts.shape[1]
    table, factors = track.parts[fixes, parts * sound], law.mixing[track.group, parts * sound, 0, 0]
    variances = table[:, 2:4] * factors[:, None] + track.fixes[:, 8:10]
    return rows[sound].reshape(-1, size), table[sound, :2].ravel(), variances[sound].ravel()


def log_normal(values, covariance):
    """Without its 2π, like the product's densities."""
    return -(values @ np.linalg.solve(covariance, values) + np.linalg.slogdet(covariance)[1]) / 2


def log_levels(track, law, levels):
    """The prior chance of the level at the first knot and on each span."""
    count = law.motions.shape[1]
    odds = np.exp(track.cues @ law.responses[:, 0].reshape(count, -1).T)
    tilted = law.switches[track.switch_at, :, 0].reshape(-1, count, count) * odds[:, None]
    chances = tilted / tilted.sum(axis=2, keepdims=True)
    return np.log(chances[np.arange(len(levels)), np.append(0, levels[:-1]), levels]).sum()


def log_parts(track, law, parts):
    wild, fixes = parts == track.parts.shape[1], np.arange(len(parts))
    chance = np.where(np.append(False, wild[:-1]), law.errors[2, 0], law.errors[1, 0])
    shares = law.mixing[track.group, parts * ~wild, 1, 0] * track.parts[fixes, parts * ~wild, 4]
    with np.errstate(divide="ignore"):
        return np.log(np.where(wild, chance * track.fixes[:, 10], (1 - chance) * shares)).sum()


def every_history(track, law, spans):
    """Each history's levels and parts, and its joint log density with the fixes."""
    points, count = np.flatnonzero(track.fix_at >= 0), law.motions.shape[1]
    parts = np.array(list(product(range(track.parts.shape[1] + 1), repeat=len(points))))
    priors = np.array([log_parts(track, law, each) for each in parts])
    parts, priors = parts[np.isfinite(priors)], priors[np.isfinite(priors)]
    seen = [measurements(track, law, points, each, 8 * len(track.fix_at)) for each in parts]
    levels, logs = np.array(list(product(range(count), repeat=len(spans)))), []
    for own in levels:
        covariance = state_covariance(track, law, spans, own)
        chain = np.logaddexp.reduce([log_levels(track, law, np.append(k, own)) for k in range(count)])
        fits = [
            log_normal(values, rows @ covariance @ rows.T + np.diag(noise)) for rows, values, noise in seen
        ]
        logs.append(chain + priors + fits)
    return levels, parts, np.array(logs)
