import os
from pathlib import Path

import numba
import numpy as np
import pytest
from made_up import herd, read_table

from truepath.run.batch import job, running
from truepath.run.batch.workers import in_workers


def written():
    return {path.name: path.read_bytes() for path in Path("out").glob("*.csv")}


def test_workers_give_the_same_bytes_as_one_process(run_fit, monkeypatch):
    fixes = herd("a", "b", "c").iloc[:-9]
    run_fit(fixes, "--draws", "3", "--cores", "1")
    alone = written()
    monkeypatch.setattr(running, "WORTH_A_PROCESS", 1)
    run_fit(fixes, "--draws", "3", "--cores", "2")
    assert written() == alone


def test_an_animal_whose_process_dies_is_reported_as_failed(run_fit, monkeypatch):
    def with_a_death(tasks, cores):
        yield from ((1, death) for _, death in in_workers([os.abort], cores))
        yield 0, tasks[0]()

    monkeypatch.setattr(running, "WORTH_A_PROCESS", 1)
    monkeypatch.setattr(running, "in_workers", with_a_death)
    assert "b (failed): The process fitting this animal died" in run_fit(herd("a", "b"), status=3)
    assert set(read_table("out/positions.csv")["id"]) == {"a"}


@pytest.mark.parametrize("spoil", [lambda lon: lon * np.nan, lambda lon: lon[999]])
def test_an_animal_that_fails_after_its_fit_is_in_no_table_of_results(run_fit, monkeypatch, spoil):
    def spoilt(fit, stamps, columns=job.position_columns):
        found = columns(fit, stamps)
        return found | {"lon": spoil(found["lon"])} if fit.track.id == "a" else found

    monkeypatch.setattr(job, "position_columns", spoilt)
    run_fit(herd("a", "b"), status=3)
    assert list(read_table("out/animals.csv")["status"]) == ["failed", "ok"]
    assert {*read_table("out/positions.csv")["id"], *read_table("out/parameters.csv")["id"]} == {"b"}


def test_compiling_is_explained_once(run_fit, monkeypatch):
    def compiling(*arguments):
        numba.njit(lambda: 1)()
        return job.run_job(*arguments)

    run_fit(herd("a", "b"))
    assert "Compiling" not in run_fit(herd("a", "b"))
    monkeypatch.setattr(running, "run_job", compiling)
    assert run_fit(herd("a", "b")).count("Compiling") == 1
