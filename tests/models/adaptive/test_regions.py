"""Ellipses against draws from the mixtures that they describe."""

import numpy as np
import pytest

from truepath.models.adaptive.regions import summarise

# The spread of the components' centres, of their log sizes, and of their log axis ratios.
MIXTURES = {"one Gaussian": (0, 0, 0), "sizes": (0, 1, 0), "shapes": (0, 0.5, 0.7), "centres": (1, 0.7, 0.3)}


@pytest.mark.parametrize("planar", [True, False])
@pytest.mark.parametrize("name", MIXTURES)
def test_the_region_holds_95_percent_of_the_mixture(name, planar):
    (apart, sizes, shapes), rng, count, axes = MIXTURES[name], np.random.default_rng(0), 24, 1 + planar
    means = apart * rng.standard_normal((count, 2)) * [1, planar]
    stretch = np.exp(rng.standard_normal((count, 1, 1)) * sizes + rng.standard_normal((count, 1, 2)) * shapes)
    roots = stretch * ([[2.0, 0.0], [1.0, 0.7]] if planar else np.eye(2))
    mixture = np.column_stack([means, (roots @ roots.mT).reshape(count, 4)[:, [0, 1, 3]]])
    centre, *found = summarise(mixture[None], 0.95, planar, 0.0)
    covariance, ellipse = (each[[[0, 1], [1, 2]], 0][:axes, :axes] for each in found)

    chosen = rng.choice(count, 100_000)
    draws = means[chosen] + (roots[chosen] @ rng.standard_normal((len(chosen), 2, 1)))[..., 0]
    offsets = (draws - centre.view(float))[:, :axes]
    np.testing.assert_allclose(covariance, offsets.T @ offsets / len(offsets), rtol=0.06)
    inside = (offsets @ np.linalg.inv(ellipse) * offsets).sum(axis=1) < 1
    # The ellipse is exact where the components share a centre and a shape, and close elsewhere.
    assert inside.mean() == pytest.approx(0.95, abs=0.012 if apart or (shapes and planar) else 0.003)
