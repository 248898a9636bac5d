import os
import pickle
import re
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import Mock

import numba
import numpy as np
import pandas as pd
import pytest
from made_up import gps_track, herd, read_table

import truepath as tp
from truepath import catalogue
from truepath.inference.fits.adaptive import AdaptiveFit
from truepath.outputs import tables
from truepath.run import jobs
from truepath.run.jobs import run_job
from truepath.run.workers import in_workers


def written():
    return {path.name: path.read_bytes() for path in Path("out").glob("*.csv")}


def test_workers_give_the_same_bytes_as_one_process(run_fit, monkeypatch):
    fixes = herd("a", "b", "c").iloc[:-9]
    run_fit(fixes, "--draws", "3", "--cores", "1")
    alone = written()
    monkeypatch.setattr(jobs, "WORTH_A_PROCESS", 1)
    run_fit(fixes, "--draws", "3", "--cores", "2")
    assert written() == alone


def test_an_animal_whose_process_dies_is_reported_as_failed(run_fit, monkeypatch):
    def with_a_death(tasks, cores):
        yield from ((1, death) for _, death in in_workers([partial(os._exit, 9)], cores))
        yield 0, tasks[0]()

    monkeypatch.setattr(jobs, "WORTH_A_PROCESS", 1)
    monkeypatch.setattr(jobs, "in_workers", with_a_death)
    assert "b (failed): The process fitting this animal died" in run_fit(herd("a", "b"), status=3)
    assert set(read_table("out/positions.csv")["id"]) == {"a"}


@pytest.mark.parametrize("spoil", [lambda lon: lon * np.nan, lambda lon: lon[999]])
def test_an_animal_that_fails_after_its_fit_is_in_no_table_of_results(run_fit, monkeypatch, spoil):
    def spoilt(fit, *rest, columns=tables.position_columns):
        found = columns(fit, *rest)
        return found | {"lon": spoil(found["lon"])} if fit.track.id == "a" else found

    monkeypatch.setattr(tables, "position_columns", spoilt)
    run_fit(herd("a", "b"), status=3)
    assert list(read_table("out/animals.csv")["status"]) == ["failed", "ok"]
    assert {*read_table("out/positions.csv")["id"], *read_table("out/parameters.csv")["id"]} == {"b"}
    with pytest.warns(UserWarning, match="a: Its positions failed"):
        assert set(tp.fit("in.csv").predict()["id"]) == {"b"}


@pytest.mark.parametrize("error", [ZeroDivisionError, MemoryError])
@pytest.mark.parametrize(
    "maker",
    [
        "outputs.tables.checks",
        "run.comparing.comparison",
        "outputs.plot_data.plot_data",
        "outputs.tables.speed_and_persistence",
        "outputs.tables.metrics",
    ],
)
def test_a_question_that_fails_costs_only_its_own_answer(run_fit, monkeypatch, maker, error):
    make = resolve_name(f"truepath.{maker}")

    def failing_for_a(animal):
        if animal.id == "a":
            raise error
        return make(animal)

    monkeypatch.setattr(f"truepath.{maker}", failing_for_a)
    run_fit(herd("a", "b"), "--model", "irw", *["--compare"] * ("comparing" in maker))
    animals = read_table("out/animals.csv").fillna({"message": ""})
    assert list(animals["status"]) == ["ok", "ok"]
    assert [bool(re.search("failed|Memory ran out", each)) for each in animals["message"]] == [True, False]
    assert read_table("out/positions.csv").groupby("id")["lat"].count().tolist() == [48, 48]
    assert Path("out/report.html").is_file()


def test_a_report_that_fails_leaves_the_tables(run_fit, monkeypatch):
    monkeypatch.setattr("truepath.outputs.writers.write_report", Mock(side_effect=KeyError("ink")))
    assert "Writing report.html failed: KeyError('ink')" in run_fit(herd("a"), "--model", "irw")
    assert len(read_table("out/positions.csv")) == 48
    assert not Path("out/report.html").exists()


def test_a_question_for_the_whole_study_needs_only_its_line_in_the_catalogue(run_fit, monkeypatch):
    def pairs(study):
        rows = [(a.id, b.id, len(next(a.paths("6h", 3))) + len(b.track.time)) for a, b in study.pairs()]
        return pd.DataFrame(rows, columns=["id", "other", "count"])

    table = catalogue.Table("pairs", catalogue.always, per_study="truepath.outputs.tables:pairs")
    monkeypatch.setattr(tables, "pairs", pairs, raising=False)
    monkeypatch.setattr(catalogue, "OUTPUTS", [*catalogue.OUTPUTS, table])
    monkeypatch.setitem(catalogue.TABLES, "pairs", table)
    run_fit(pd.concat([herd("a", "c"), gps_track("b", 100 + np.arange(9))]), "--model", "irw", "--no-report")
    assert read_table("out/pairs.csv").to_numpy().tolist() == [["a", "c", 51]]
    assert tp.fit("in.csv", "irw").table("pairs").to_numpy().tolist() == [["a", "c", 51]]


def test_each_animal_has_its_own_random_numbers_from_the_seed_and_its_id():
    def latitudes(*names, seed=0):
        fit = tp.fit(pd.concat(gps_track().assign(id=name) for name in names), seed=seed)
        return fit.draw(1, step="5h").pivot_table("lat", "time", "id")

    both = latitudes("a", "b")
    assert both["b"].equals(latitudes("b")["b"])
    assert not both["b"].equals(both["a"])
    assert not both["b"].equals(latitudes("b", seed=1)["b"])


def test_a_fit_survives_pickling_and_its_report_records_its_options(tmp_path):
    fit = pickle.loads(pickle.dumps(tp.fit(gps_track(), "irw", fixed={"tau": 7}, seed=41)))
    fit.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<dt>seed</dt><dd>41</dd>" in page
    assert re.search("<dt>fixed</dt><dd>[^<]*tau[^<]*7", page)


def test_compiling_is_explained_once(run_fit, monkeypatch):
    def compiling(*arguments):
        numba.njit(lambda: 1)()
        return run_job(*arguments)

    run_fit(herd("a", "b"))
    assert "Compiling" not in run_fit(herd("a", "b"))
    monkeypatch.setattr(jobs, "run_job", compiling)
    assert run_fit(herd("a", "b")).count("Compiling") == 1


def test_one_pass_locates_an_animal_for_all_its_tables(run_fit, monkeypatch):
    passes, locate = [], AdaptiveFit.locate
    monkeypatch.setattr(AdaptiveFit, "locate", lambda fit, time: passes.append(time) or locate(fit, time))
    run_fit(herd("a"), "--step", "25min")
    assert len(passes) == 1
    alone, columns = tp.fit("in.csv").predict("25min"), ["lon", "lat", "sd_east", "major_95"]
    np.testing.assert_allclose(read_table("out/positions.csv")[columns], alone[columns], rtol=1e-8)


def test_the_report_repeats_what_the_run_said_of_the_whole_study(run_fit):
    said = "These groups have one animal each"
    assert said in run_fit(herd("a").assign(sex="F"), "--model", "irw", "--by", "sex")
    page = Path("out/report.html").read_text()
    assert said in page.partition("What needs attention")[2].partition("</ul>")[0]
