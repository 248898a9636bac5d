from collections import Counter

from made_up import herd

from truepath.batch import plan
from truepath.batch.settings import Settings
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
    assert jobs.saved_result(tmp_path / "fits" / kept).summary["id"] == "b"
