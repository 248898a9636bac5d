from collections import Counter
from unittest.mock import Mock

import pytest
from made_up import herd

from truepath.run.api import fitting
from truepath.run.batch import plan
from truepath.run.batch.settings import Settings
from truepath.workflow import jobs


def jobs_of(tmp_path, *names):
    herd(*names).to_csv(tmp_path / "in.csv", index=False)
    return plan.Plan.of([tmp_path / "in.csv"], Settings(model="irw", report=False), {}).jobs()


def test_many_animals_are_shared_evenly_among_a_few_bundles(tmp_path, monkeypatch):
    many = jobs_of(tmp_path, *"abcdefghijklmnop")
    monkeypatch.setattr(jobs, "WORTH_A_PROCESS", plan.effort(many[0]))
    places = jobs.save_bundles(many, tmp_path / "jobs", tmp_path / "fits")
    assert list(Counter(place.parent for place in places).values()) == [4] * 4


def test_a_finished_job_keeps_its_place_when_the_rest_of_its_bundle_changes(tmp_path):
    a, b, c = jobs_of(tmp_path, *"abc")
    first = jobs.save_bundles([a, b], tmp_path / "jobs", tmp_path / "fits")
    (bundle,) = (tmp_path / "jobs").iterdir()
    jobs.run_bundle(bundle, tmp_path / "fits" / bundle.stem)

    new, kept = jobs.save_bundles([c, b], tmp_path / "jobs", tmp_path / "fits")
    assert kept == first[1]
    assert new.parent != kept.parent
    assert jobs.saved_results([tmp_path / "fits" / kept])[0].summary["id"] == "b"


def test_running_out_of_memory_is_not_kept_as_a_result(tmp_path, monkeypatch):
    jobs.save_bundles(jobs_of(tmp_path, "a"), tmp_path / "jobs", tmp_path / "fits")
    monkeypatch.setattr(fitting, "lay_out", Mock(side_effect=MemoryError))
    with pytest.raises(MemoryError):
        jobs.run_bundle(next((tmp_path / "jobs").iterdir()), tmp_path / "fits")
