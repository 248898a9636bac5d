import pandas as pd
import pytest

from truepath.errors import InputError
from truepath.studies.figures import plot

SUMMARY = pd.DataFrame(
    [
        (model, tau, "c", "tau", "bias", tau * sign, 0.1)
        for model, sign in (("irw", 1), ("crw", -1))
        for tau in (2, 1)
    ],
    columns=["fit.model", "observe.tau", "cell", "quantity", "statistic", "value", "standard_error"],
)
BIAS = [{"statistic": "bias", "of": ["tau"]}]


def test_each_cell_is_a_row_of_dots():
    (axes,) = plot(SUMMARY, BIAS, titles={"observe.tau": "τ"}).axes
    assert [label.get_text() for label in axes.get_yticklabels()] == [
        "irw, τ 2",
        "irw, τ 1",
        "crw, τ 2",
        "crw, τ 1",
    ]
    assert axes.lines[0].get_xdata().tolist() == [2, 1, -2, -1]


def test_a_setting_that_is_not_on_the_axis_gets_its_own_panels():
    panels = plot(SUMMARY, BIAS, x="observe.tau").axes
    found = {axes.get_title("left"): axes.lines[0].get_xydata().tolist() for axes in panels}
    assert found == {"Bias: tau\nirw": [[1, 1], [2, 2]], "Bias: tau\ncrw": [[1, -1], [2, -2]]}


def test_a_heat_map_prints_each_value_in_its_place():
    (axes,) = plot(SUMMARY, BIAS, x="observe.tau", y="fit.model").axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["crw", "irw"]
    assert {text.get_position(): text.get_text() for text in axes.texts}[1, 0] == "-2"


def test_a_name_that_the_study_lacks_is_an_error():
    with pytest.raises(InputError, match=r"does not vary tau\. It varies: fit\.model, observe\.tau"):
        plot(SUMMARY, BIAS, x="tau")
    with pytest.raises(InputError, match="no bias of tua"):
        plot(SUMMARY, [{"statistic": "bias", "of": ["tua"]}])
