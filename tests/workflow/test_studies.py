"""A small study through the real workflow."""

import json
import re

import pandas as pd
import pytest

from truepath.studies.replicate import replicate

pytestmark = pytest.mark.xdist_group("studies")

STUDY = """
study: small
studies:
  small:
    seeds: 6
    batch: 4
    simulate: {model: irw, parameters: {sigma: 1}, times: {first: 0, last: 50, step: 1}}
    thin: {fixes: [2, 30]}
    observe: {tau: 2}
    fit: {model: irw}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory, workflow):
    folder = tmp_path_factory.mktemp("study")
    workflow(folder, "studies", "--cores", "2", config=STUDY)
    return folder


def test_every_replicate_has_a_row_that_the_library_can_make_again(folder):
    rows = pd.read_csv(folder / "results/studies/small/replicates.csv", engine="pyarrow")
    assert rows["seed"].tolist() == [1, 2, 3, 4, 5, 6] * 2
    settings = json.loads((folder / "results/studies/small/cells.json").read_bytes())
    last = rows.fillna({"message": ""}).iloc[-1]
    assert last.drop(["thin.fixes", "cell"]).to_dict() == replicate(settings[last["cell"]], seed=6)


def test_a_cell_whose_fits_all_fail_is_in_the_summary_and_the_figure_is_drawn(folder):
    summary = pd.read_csv(folder / "results/studies/small/summary.csv")
    failed = summary[summary["statistic"] == "failed"]
    assert failed[["thin.fixes", "value", "replicates"]].to_numpy().tolist() == [[2, 1, 6], [30, 0, 6]]
    assert (folder / "results/studies/small/figures/overview.png").exists()


def test_more_seeds_and_another_cell_reuse_the_full_batches(folder, workflow):
    more = STUDY.replace("seeds: 6", "seeds: 8").replace("[2, 30]", "[20, 2, 30]")
    printed = workflow(folder, "studies", "--dry-run", config=more)
    assert sorted(re.findall(r"output: \S+/(\d+-\d+).parquet", printed)) == ["1-4", "5-8", "5-8", "5-8"]
