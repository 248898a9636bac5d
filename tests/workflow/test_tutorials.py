"""One real run of the pipeline, in a folder of its own."""

import re
from pathlib import Path

import pandas as pd
import pytest

from truepath.sources import sources_of, workflow_folder

# Keeps these tests on one worker, so that the pipeline runs once.
pytestmark = pytest.mark.xdist_group("tutorials")

FIGURES = "crw_track crw_metrics irregular_track irregular_gap irregular_profile bayes_path bayes_joint"
EXACT = {"rel": 0.0002, "abs": 0.005}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, workflow):
    folder = tmp_path_factory.mktemp("a folder")
    workflow(folder, "--cores", "2")
    return folder


@pytest.fixture(scope="module")
def summary(folder):
    return pd.read_csv(folder / "results/tutorials/summary.csv", index_col=["analysis", "quantity"])


def test_the_numbers_are_those_that_the_tutorials_print(summary):
    printed = summary.dropna()
    assert printed.groupby("analysis").size().to_dict() == {"bayes": 15, "crw": 11, "irregular": 14}
    for (analysis, quantity), (value, shown) in printed.iterrows():
        # The Bayesian tutorial's short chain leaves Monte Carlo error in what it prints.
        leeway = {"rel": 0.2 if "correlation" in quantity else 0.06} if analysis == "bayes" else EXACT
        assert value == pytest.approx(shown, **leeway), (analysis, quantity)


def test_the_numbers_are_the_exact_ones(summary, shared):
    for analysis, quantity, value, tolerance, _ in pd.read_csv(shared / "tutorials/expected.csv").to_numpy():
        assert abs(summary.loc[(analysis, quantity), "value"] - value) <= tolerance, (analysis, quantity)


def test_the_data_is_the_tutorials_own(folder, shared):
    stages = {"truth": "simulate", "fixes": "observe", "thinned": "thin"}
    files = list((shared / "tutorials").glob("*_*.csv"))
    assert len(files) == 7
    for file in files:
        analysis, kind = file.stem.split("_")
        ours = pd.read_csv(folder / f"results/tutorials/{stages[kind]}/{analysis}.csv")
        pd.testing.assert_frame_equal(ours, pd.read_csv(file), check_dtype=False, rtol=0, atol=1e-9)


def test_each_figure_comes_in_both_formats(folder):
    found = {path.name for path in (folder / "results/tutorials/figures").iterdir()}
    assert found == {f"{name}.{suffix}" for name in FIGURES.split() for suffix in ("png", "pdf")}


def test_a_second_run_does_nothing(folder, workflow):
    assert "Nothing to be done" in workflow(folder)


def test_changes_to_the_config_rerun_only_what_depends_on_them(folder, workflow):
    changes = """
    tutorials:
      irregular: {thin: {seed: 1}}
      crw: {plot: {track: {first: 100}}}
      fourth:
        simulate: {seed: 1, model: brownian, parameters: {sigma: 2}, times: {first: 0, last: 50, step: 1}}
        observe: {tau: 1}
        fit: {model: ctcrw}
    """
    printed = workflow(folder, "--dry-run", config=changes)
    assert set(re.findall(r"output: results/tutorials/([^\s,]+)", printed)) == {
        "thin/irregular.csv",
        "profile/irregular.thin.csv",
        "figures/irregular_profile.png",
        "figures/crw_track.png",
        "simulate/fourth.csv",
        "observe/fourth.csv",
        "fit/fourth.csv",
        "summary.csv",
    }


def test_a_source_file_is_an_input_only_to_the_stages_that_use_it():
    def stages_using(name):
        stages = ("simulate", "observe", "thin", "fit", "smooth", "profile", "sample", "summarise", "plot")
        scripts = {stage: workflow_folder() / f"workflow/scripts/{stage}.py" for stage in stages}
        return {
            stage for stage in stages if any(Path(path).match(name) for path in sources_of(scripts[stage]))
        }

    assert stages_using("figures/style.py") == {"plot"}
    assert stages_using("kalman/forward.py") == {"fit", "smooth", "profile", "sample"}
    assert stages_using("tutorials/posterior.py") == {"sample"}


def test_a_misspelt_key_stops_the_run_and_is_named(tmp_path, workflow):
    printed = workflow(tmp_path, config="tutorials: {crw: {observe: {tua: 3}}}", succeeds=False)
    assert "tutorials.crw.observe: there is no setting 'tua'" in printed
    assert not (tmp_path / "results").exists()


def test_the_notebooks_run_on_the_cached_results_and_the_report_gathers_them(folder, workflow, summary):
    printed = workflow(folder, "notebooks", config="notebooks: {model: ctcrw}")
    assert set(re.findall(r"rule (\w+):", printed)) == {"example", "run_notebook", "notebooks"}
    pages = {path.stem: path.read_text("utf-8") for path in (folder / "results/notebooks").glob("*.html")}
    figures = {name: page.count('src="data:image/png') for name, page in pages.items()}
    assert figures == {"crw": 2, "irregular": 3, "bayes": 2, "distance": 3}
    assert f"misses it by {summary.loc[('crw', 'rmse_smoothed'), 'value']:.1f}" in pages["crw"]
    assert "3 of 3 animals with the ctcrw model" in pages["distance"]

    workflow(folder, "all", "notebooks", "--report", "gathered.html", config="notebooks: {model: ctcrw}")
    gathered = (folder / "gathered.html").read_text("utf-8")
    assert all(name in gathered for name in ("crw_track.png", "summary.csv", "distance.html"))
    assert not any(
        re.search(r'<(script|link)[^>]+(src|href)="http', page) for page in (*pages.values(), gathered)
    )


def test_a_worked_project_runs_as_a_notebook(tmp_path, workflow):
    workflow(tmp_path, "results/notebooks/seabirds.html")
    page = (tmp_path / "results/notebooks/seabirds.html").read_text("utf-8")
    assert page.count('src="data:image/png') == 1
    assert "bird_3" in page
    assert "../" not in page.partition("<body")[2]
