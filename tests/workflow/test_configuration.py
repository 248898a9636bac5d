import re

import pytest
import yaml
from click.testing import CliRunner
from snakemake.utils import update_config

from truepath.catalogue import OPTIONS
from truepath.errors import InputError
from truepath.models import MODELS
from truepath.run.cli import main
from truepath.sources import workflow_folder
from truepath.workflow.configuration import checked

FOLDER = workflow_folder() / "config"


def with_changes(text):
    config = yaml.safe_load((FOLDER / "config.yaml").read_bytes())
    update_config(config, yaml.safe_load(text))
    return checked(config, FOLDER / "schema.yaml")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ("tutorial: {}", "the top level: there is no setting 'tutorial'. Did you mean 'tutorials'?"),
        ("tutorials: {crw: {simulate: {sead: 1}}}", "tutorials.crw.simulate: there is no setting 'sead'"),
        (
            "tutorials: {crw: {simulate: {parameters: {sgima: 1}}}}",
            "no setting 'sgima'. Did you mean 'sigma'?",
        ),
        ("tutorials: {crw: {fit: {model: cwr}}}", "tutorials.crw.fit.model: 'cwr' is not one of"),
        ("tutorials: {crw: {observe: {tau: -1}}}", "tutorials.crw.observe.tau: -1 is less than"),
        ("tutorials: {cwr: {simulate: {seed: 1}}}", "tutorials.cwr: 'observe' is a required"),
        ("tutorials: {crw: {fit: null}}", "'fit' is a dependency of 'smooth'"),
        (
            "tutorials: {crw: {plot: {joint: {}}}}",
            "tutorials.crw: the path and joint figures need a `sample` section",
        ),
        ("tutorials: {crw: {simulate: {axes: 1}}}", "the track figure needs two axes"),
        ("studies: {metrics: {observe: {tau: [1, -2]}}}", "studies.metrics.observe.tau: -2 is less than"),
        (
            "studies: {schedule: {cases: {even: {thin: {fixs: 9}}}}}",
            "no setting 'fixs'. Did you mean 'fixes'?",
        ),
        ("studies: {schedule: {observe: {argos: {B: 1}}}}", "give either tau or a mix"),
        ("studies: {schedule: {observe: {tau: null, argos: {C: 1}}}}", "'C' is not one of"),
        ("studies: {metrics: {observe: {tau: []}}}", "studies.metrics: its lists give 0 cells"),
        ("tracks: {draws: -1}", "tracks.draws: -1 is less than"),
        ("tracks: {stepp: 1h}", "Did you mean 'step'?"),
        ("study: shedule", "there is no study 'shedule'"),
        ("tutorials: {../up: {}}", "'../up' does not match"),
    ],
)
def test_a_wrong_setting_is_named(changes, message):
    with pytest.raises(InputError) as caught:
        with_changes(changes)
    assert message in str(caught.value)


def test_null_takes_a_default_away():
    assert list(with_changes("tutorials: {bayes: null}")["tutorials"]) == ["crw", "irregular"]


def test_numbers_that_yaml_leaves_as_text_are_numbers():
    settings = with_changes("tutorials: {crw: {simulate: {seed: '12', velocity_variance: 1e-2}}}")
    assert settings["tutorials"]["crw"]["simulate"].items() >= {"seed": 12, "velocity_variance": 0.01}.items()


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_the_schema_knows_every_model_and_parameter(model):
    parameters = {each.name: 0.5 for each in (model.sigma, *model.shape_parameters)}
    changes = {"tutorials": {"crw": {"simulate": {"model": model.name, "parameters": parameters}}}}
    assert with_changes(yaml.safe_dump(changes))["tutorials"]["crw"]["simulate"]["model"] == model.name


def test_the_config_that_is_shown_lists_every_option_and_changes_nothing():
    shown = CliRunner().invoke(main, ["workflow", "--show-config"]).output
    assert set(yaml.safe_load(shown)["tracks"]) == {"files", "read", *OPTIONS}
    assert with_changes(shown) == with_changes("{}")


@pytest.mark.parametrize("page", ["tutorials.md", "studies.md", "studies/schedule.md"])
def test_the_manuals_examples_are_valid(page):
    text = (workflow_folder() / "docs" / page).read_text(encoding="utf-8")
    (example,) = re.findall(r"```yaml\n(.*?)```", text, re.DOTALL)
    assert with_changes(example) != with_changes("{}")
