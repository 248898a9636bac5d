from decimal import Decimal
from itertools import product

import numpy as np
import pytest
from oracles.laws import Law, generator, matrices, usual_shape

from truepath.models import MODELS, RangeModel

every_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
EXTREMES = {"rate": (1e-9, 1e7), "fraction": (1e-5, 1 - 1e-6), "scale": (1e-6, 1e6), "timescale": (1e-7, 1e9)}


def shapes(model):
    extremes = product(*(EXTREMES[each.kind] for each in model.shape_parameters))
    return [usual_shape(model), *filter(None, extremes)]


@every_model
def test_steps_are_the_matrix_exponential_from_tiny_to_huge(model):
    whole = [0, 1, 2, 3, 7, 64, 1001, 10**6]
    intervals = whole if model.even_steps else [*whole, *np.geomspace(1e-12, 1e9, 22), 0.0071, 0.0072]
    for shape in shapes(model):
        law = Law(model, shape)
        for interval, entries in zip(intervals, model.steps(intervals, *shape).T, strict=True):
            transition, noise = (each.astype(float) for each in law.over(Decimal(interval)))
            forgotten = 1e-17 * max(1, *shape) if isinstance(model, RangeModel) else 0.0
            np.testing.assert_allclose(matrices(entries)[0][0], transition[0], rtol=1e-9, atol=forgotten)
            np.testing.assert_allclose(matrices(entries)[0][1], transition[1], rtol=1e-9, atol=1e-15)
            np.testing.assert_allclose(matrices(entries)[1], noise, rtol=1e-9, atol=1e-80)


@every_model
def test_velocity_variance_is_where_the_law_settles(model):
    for shape in shapes(model):
        settled = float(Law(model, shape).velocity_variance())
        assert model.velocity_variance(*shape) == pytest.approx(np.inf if settled > 1e50 else settled)


@every_model
def test_many_shapes_and_long_tracks_give_the_same_steps(model):
    intervals = np.random.default_rng(0).integers(0, 40, 10_000).astype(float)
    table = model.steps(intervals, *np.array(shapes(model)).T[..., None]).reshape(
        -1, model.entries, len(intervals)
    )
    for shape, steps in zip(shapes(model), table, strict=True):
        np.testing.assert_allclose(steps[:, -50:], model.steps(intervals[-50:], *shape), rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "rates", "noise"),
    [
        ("brownian", [[0, 0], [0, 0]], [[1, 0], [0, 0]]),
        ("irw", [[0, 1], [0, 0]], [[0, 0], [0, 1]]),
        ("ctcrw", [[0, 1], [0, -0.7]], [[0, 0], [0, 1]]),
        ("ou", [[-1 / 5, 0], [0, 0]], [[2 / 5, 0], [0, 0]]),
        ("ouf", [[-1 / 5, 1], [0, -1 / 0.9]], [[0, 0], [0, 2 * (5 + 0.9) / (5 * 0.9) ** 2]]),
    ],
)
def test_continuous_models_are_their_equations(name, rates, noise):
    np.testing.assert_allclose(generator(MODELS[name], usual_shape(MODELS[name])), [rates, noise], atol=1e-14)


def test_crw_is_its_equation():
    assert MODELS["crw"].steps([1], 0.8)[:, 0].tolist() == [1, 0.8, 0, 0, 1]
