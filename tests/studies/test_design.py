import pytest

from truepath.errors import InputError
from truepath.studies.design import batches, cells

WINDOW = {"first": 1, "last": 2}


def test_lists_are_crossed_and_name_the_cells():
    found = cells({"observe": {"tau": [1, 2]}, "fit": {"model": ["irw", "ctcrw"], "method": "wald"}})
    assert [tuple(cell.labels.values()) for cell in found] == [
        (1, "irw"),
        (1, "ctcrw"),
        (2, "irw"),
        (2, "ctcrw"),
    ]
    assert list(found[0].labels) == ["observe.tau", "fit.model"]
    assert found[3].settings == {"observe": {"tau": 2}, "fit": {"model": "ctcrw", "method": "wald"}}


def test_cases_change_settings_together_and_may_have_lists_of_their_own():
    cases = {"sparse": {"thin": {"fixes": [5, 9]}}, "usual": {}}
    found = cells({"thin": {"fixes": 20, "spacing": "even"}, "cases": cases})
    assert [tuple(cell.labels.values()) for cell in found] == [("sparse", 5), ("sparse", 9), ("usual", 20)]
    assert found[0].settings == {"thin": {"fixes": 5, "spacing": "even"}}


def test_a_list_of_silent_windows_is_one_value_and_null_is_none():
    assert len(cells({"thin": {"silent": [WINDOW, WINDOW]}})) == 1
    found = cells({"thin": {"silent": [None, [WINDOW]]}})
    assert [cell.settings["thin"] for cell in found] == [{}, {"silent": [WINDOW]}]


def test_a_cells_key_depends_on_its_own_settings_alone():
    (alone,) = cells({"seeds": 5, "thin": {"share": 0.5, "interval": 2}})
    other, same = cells({"seeds": 9, "thin": {"interval": [1, 2], "share": 0.5}})
    assert alone.key == same.key != other.key


def test_batches_hold_each_seed_once_and_keep_their_edges():
    assert batches({"seeds": 25, "batch": 10}) == [range(1, 11), range(11, 21), range(21, 26)]
    assert batches({"seeds": {"first": 0, "last": 20}, "batch": 10}) == [
        range(1),
        range(1, 11),
        range(11, 21),
    ]


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"seeds": 10**15}, "raise `batch`"),
        ({"seeds": {"first": 9, "last": 1}}, "comes after"),
        ({"seeds": 1, "observe": {"tau": []}}, "give 0 cells"),
        ({"seeds": 1, "thin": {key: list(range(1000)) for key in "abc"}}, "give 1,000,000,000 cells"),
    ],
)
def test_an_absurd_study_is_refused_before_it_is_built(study, message):
    with pytest.raises(InputError, match=message):
        batches(study)
