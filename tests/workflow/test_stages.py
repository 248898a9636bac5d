import shutil
from collections import Counter
from pathlib import Path

import pytest
from made_up import herd, read_table

from truepath.catalogue import Settings
from truepath.run import jobs
from truepath.run.plan import Plan
from truepath.tracks import lay_out
from truepath.workflow import stages


def jobs_of(tmp_path, *names):
    herd(*names).to_csv(tmp_path / "in.csv", index=False)
    return Plan.of([tmp_path / "in.csv"], Settings(model="irw", report=False), {}).jobs()


def test_many_animals_are_shared_evenly_among_a_few_bundles(tmp_path, monkeypatch):
    many = jobs_of(tmp_path, *"abcdefghijklmnop")
    monkeypatch.setattr(stages, "WORTH_A_PROCESS", many[0].effort)
    places = stages.save_bundles(many, tmp_path / "jobs", tmp_path / "fits")
    assert list(Counter(place.parent for place in places).values()) == [4] * 4


def test_a_finished_job_keeps_its_place_when_the_rest_of_its_bundle_changes(tmp_path):
    a, b, c = jobs_of(tmp_path, *"abc")
    first = stages.save_bundles([a, b], tmp_path / "jobs", tmp_path / "fits")
    (bundle,) = (tmp_path / "jobs").iterdir()
    stages.fit_stage(bundle, tmp_path / "fits" / bundle.stem, Path(__file__))

    new, kept = stages.save_bundles([c, b], tmp_path / "jobs", tmp_path / "fits")
    assert kept == first[1]
    assert new.parent != kept.parent
    assert stages.saved_results([tmp_path / "fits" / kept])[0].id == "b"


@pytest.fixture
def run_stages(tmp_path, monkeypatch):
    """Runs the three stages on two animals. Gives the ids that were fitted anew, and the account."""

    def run(starving="", **section):
        def counted(animal, gap):
            fitted.append(animal.id)
            if animal.id == starving:
                raise MemoryError
            return lay_out(animal, gap)

        fitted, plan, fits = [], Path("plan"), Path("cache/fits")
        monkeypatch.setattr(jobs, "lay_out", counted)
        shutil.rmtree("jobs", ignore_errors=True)
        stages.read_stage(
            {"files": "in.csv", "model": "irw", "report": False} | section, plan, Path("jobs"), fits
        )
        for bundle in Path("jobs").iterdir():
            if not (fits / bundle.stem / "finished").exists():
                stages.fit_stage(bundle, fits / bundle.stem, Path(__file__))
        return sorted(fitted), stages.gather_stage(plan, fits, Path("out"))

    monkeypatch.chdir(tmp_path)
    herd("a", "b").to_csv("in.csv", index=False)
    return run


def test_running_out_of_memory_costs_one_animal_and_is_tried_again(run_stages):
    assert "a (failed): Memory ran out in the fit" in run_stages(starving="a")[1]
    assert set(read_table("out/positions.csv")["id"]) == {"b"}
    assert run_stages()[0] == ["a"]
    assert set(read_table("out/positions.csv")["id"]) == {"a", "b"}


def test_a_new_question_refits_no_animal_and_a_new_model_refits_all(run_stages):
    run_stages()
    assert run_stages(step="6h", checks=True)[0] == []
    assert len(read_table("out/positions.csv")) == 16
    assert run_stages(model="brownian")[0] == ["a", "b"]
    assert len(list(Path("cache/posteriors").iterdir())) == 2
