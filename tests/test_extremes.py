"""A slice of the benchmark that tries to break the fit."""

import pytest

import truepath as tp
from benchmarks.extreme_questions import QUESTIONS
from benchmarks.extreme_tracks import extreme_track
from benchmarks.extremes import trial
from truepath.run.jobs import MODEL_NAMES

# Tracks with rival optima, or on which rounding is hard to keep in check.
HARD = [178, 205, 239, 379, 761, 1023, 1031, 1062, 20202, 20474, 20475, 20767, 20850]


@pytest.mark.parametrize("model", MODEL_NAMES)
def test_extreme_tracks_fit(model):
    trials = [trial(seed, model, most_fixes=300) for seed in range(12)]
    assert [each for each in trials if each.verdict != "ok"] == []


@pytest.mark.parametrize("question", QUESTIONS)
def test_extreme_tracks_answer_every_question(question):
    trials = [trial(seed, model, 300, question) for seed, model in enumerate(MODEL_NAMES[:2])]
    assert [each for each in trials if each.verdict != "ok"] == []


def test_regions_that_rounding_has_spoilt_get_a_message():
    spoilt, sound = (tp.fit(extreme_track(seed), "irw").animals["message"][0] for seed in (2082, 178))
    assert "rounding has spoilt" in spoilt
    assert "rounding has spoilt" not in sound
    assert trial(2082, "irw", question="encounters").verdict == "ok"


@pytest.mark.parametrize(
    ("seed", "model", "question"),
    [
        pytest.param(401, "crw", None, id="gamma rounds to one"),
        pytest.param(2433, "ctcrw", "barrier", id="a variance rounds below zero"),
        pytest.param(3783, "irw", "animals", id="a draw never moves"),
        pytest.param(8283, "crw", None, id="the likelihood has no digits to spare"),
    ],
)
def test_rounding_breaks_no_answer(seed, model, question):
    assert trial(seed, model, question=question).verdict == "ok"


@pytest.mark.parametrize("seed", HARD)
def test_hard_tracks_reach_the_global_optimum(seed):
    assert trial(seed).verdict == "ok"
