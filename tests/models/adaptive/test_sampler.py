"""The sweep's long-run frequencies, against every history of a tiny track."""

from dataclasses import replace

import numpy as np
import pytest
from oracles import switching, tiny
from scipy.special import softmax

from truepath.models.adaptive.sampler import sweep

DRAWS, BATCHES = 20_000, 20
# The kind of fix, hours and places.
CASES = {
    "a sub-knot": ("round", [0, 1, 3], [0, 300 + 100j, 700 + 2500j]),
    "one axis": ("one axis", [0, 0.6, 1.6, 2.5], [0, 300, 1500, 1550]),
    "a wild fix": ("ellipses", [0, 1, 1.7, 2.7], [0, 500 + 100j, 3000 + 9000j, 900 - 300j]),
    "copying": ("argos", [0, 1, 1.7], [0, 150 + 60j, 1500 - 900j]),
    "a leap": ("ellipses", [0, 1, 2, 2.5], [0, 300, 20_000 + 9000j, 20_500 + 9100j]),
    "two at once": ("ellipses", [0, 1, 1, 2], [0, 900 + 100j, 1300 + 500j, 700 + 2500j]),
}


def joint(first, second, weights=None):
    return np.histogram2d(first, second, np.arange(12), weights=weights, density=True)[0]


@pytest.mark.parametrize("case", CASES)
def test_the_sweep_visits_histories_as_often_as_they_are_probable(case):
    model = replace(tiny.model_of(*CASES[case]), interval=1.0)
    (course, law), leaps = tiny.tables(model), np.zeros(len(model.spans))
    assert (course.fix_at < 0).any() == (case == "a sub-knot")
    leaps[1] = 4e8 * (case == "a leap")
    all_levels, all_parts, log_weights = switching.every_history(course, law, leaps)
    if case == "a wild fix":
        # Make it an even bet that the third fix is wild.
        chance = softmax(log_weights)[:, all_parts[:, 2] == course.parts.shape[1]].sum()
        course = course._replace(wild=course.wild * (1 - chance) / chance)
        log_weights = switching.every_history(course, law, leaps)[2]
    weights = softmax(log_weights)

    rng, drawn = np.random.default_rng(0), []
    levels, parts = all_levels[0].astype(np.int8), all_parts[0].astype(np.int8)
    for uniforms in rng.random((DRAWS, 8, len(model.knots))):
        sweep(course, law, leaps, uniforms, levels, parts)
        drawn.append(np.concatenate([levels, parts]))
    drawn = np.array(drawn).T
    if case == "a wild fix":
        assert 0.1 < (drawn[-2] == course.parts.shape[1]).mean() < 0.9

    listed = [*np.repeat(all_levels, len(all_parts), 0).T, *np.tile(all_parts, (len(all_levels), 1)).T]
    for i, j in zip(*np.triu_indices(len(drawn)), strict=True):
        expected = joint(listed[i], listed[j], weights.ravel())
        # Successive draws are alike, so the error comes from the spread of long batches.
        found = np.array([joint(batch[i], batch[j]) for batch in np.split(drawn, BATCHES, axis=1)])
        error = np.sqrt(found.var(axis=0) / BATCHES + (expected + 1e-3) / DRAWS)
        assert (np.abs(found.mean(axis=0) - expected) < 4 * error).all(), (i, j)
