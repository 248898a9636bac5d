import numpy as np
import pandas as pd
import pytest

from truepath.studies.tutorials.figures import joint


@pytest.mark.parametrize("angle", np.radians([0, 90, 200, 300]))
def test_the_true_values_hide_no_label_of_the_joint_posterior(angle):
    chain = pd.DataFrame(np.random.default_rng(0).normal(size=(3000, 2)), columns=["sigma", "tau"])
    # The truth lies on the 50% contour.
    figure = joint({"sigma": 1.2 * np.cos(angle), "tau": 1.2 * np.sin(angle)}, chain)
    figure.draw_without_rendering()
    (axes,) = figure.axes
    assert {text.get_text() for text in axes.texts} == {"50%", "80%", "95%"}
    assert not any(
        text.get_window_extent().overlaps(axes.lines[-1].get_window_extent()) for text in axes.texts
    )
