"""The mixture filter and the histories drawn from it, against the sum over every history."""

from functools import cache

import numpy as np
import pytest
from oracles import switching, tiny
from scipy.special import logsumexp, softmax

from truepath.kalman.tracing import lane_array
from truepath.models.adaptive.histories import checkpoints_of, draw_histories
from truepath.models.adaptive.mixture_filter import Beliefs, Scratch, filter_mixture
from truepath.models.adaptive.places import known_places
from truepath.models.adaptive.state import LEVELS


@cache
def three_fixes(kind):
    model = tiny.model_of(kind, [0, 1, 1.7], [0, 900 + 400j, 1500 - 300j])
    return model, *switching.every_history(*tiny.tables(model))


@pytest.mark.parametrize("kind", tiny.KINDS)
def test_with_one_kind_of_level_and_of_error_the_filter_is_exact(kind):
    model = tiny.model_for(tiny.wandering(kind, 25))
    track, law, spans = tiny.tables(model)
    last, track = (
        track.parts.shape[1] - 1,
        track._replace(leaps=track.leaps * (np.arange(len(spans) + 1) == 0)),
    )
    law.steps[:], law.errors[1:] = law.steps[:, -1:], 1e-200
    law.mixing[:, :, 1], law.mixing[:, last] = 0.0, [[4.0], [1.0]]
    covariance = switching.state_covariance(track, law, spans, np.full(len(spans), LEVELS - 1))
    rows, values, noise = switching.measurements(
        track, law, model.knots.of_fix, np.full(25, last), len(covariance)
    )
    found = lane_array(25, 1)
    filter_mixture(
        track, law, 0, len(track.fix_at), Beliefs.new(LEVELS), Beliefs.new(1, LEVELS), found, Scratch.new()
    )
    expected = switching.log_normal(values, rows @ covariance @ rows.T + np.diag(noise))
    assert np.log(found[:, 0, 0]).sum() == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("kind", tiny.KINDS)
def test_the_likelihood_is_near_the_sum_over_every_history(kind):
    model, _, _, logs = three_fixes(kind)
    assert model.log_densities(model.prior.mean[None]).sum() == pytest.approx(logsumexp(logs), abs=0.3)


@pytest.mark.parametrize("kind", tiny.KINDS)
def test_histories_are_drawn_with_their_posterior_chances(kind):
    model, levels, parts, logs = three_fixes(kind)
    (track, law, _), rng = tiny.tables(model), np.random.default_rng(0)
    nowhere = known_places(model.sightings, model.knots.time, model.interval, 1.0).none()
    drawn = [
        draw_histories(track, law, lane_array(LEVELS), nowhere, checkpoints_of(track, law), rng)
        for _ in range(250)
    ]
    chances = softmax(logs)
    for found, every, weights in (
        (np.hstack([each.levels[1:] for each in drawn]), levels, chances.sum(axis=1)),
        (np.hstack([each.parts for each in drawn]), parts, chances.sum(axis=0)),
    ):
        for choices, column in zip(found, every.T, strict=True):
            expected = np.bincount(column, weights, minlength=8)
            np.testing.assert_allclose(np.bincount(choices, minlength=8) / len(choices), expected, atol=0.06)
