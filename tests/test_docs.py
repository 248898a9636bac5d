"""The manual's examples run, in the order of their page, and its links lead somewhere."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
import tomllib
from pathlib import Path

import numpy as np
import pytest
import yaml
from click.testing import CliRunner
from made_up import double_tagged, write_slope
from snakemake.utils import update_config

from truepath.defaults import EXAMPLES
from truepath.outputs.formats import write_csv
from truepath.run.cli import main
from truepath.simulation.example import example_fixes
from truepath.studies.design import cells
from truepath.workflow.configuration import checked

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])
FENCED = r"^```(?P<language>\w*).*\n(?P<fenced>(?s:.*?))^```$"
INDENTED = r"(?<=\n\n)(?P<indented>(?: {4}.*\n)+)"

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def blocks(page):
    for found in re.finditer(f"{FENCED}|{INDENTED}", page.read_text("utf-8"), re.MULTILINE):
        yield found["language"] or "sh", textwrap.dedent(found["fenced"] or found["indented"])


def prose(page):
    return re.sub(FENCED, "", page.read_text("utf-8"), flags=re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def config_with(changes):
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text("utf-8"))
    update_config(config, changes)
    return checked(config, ROOT / "config/schema.yaml")


def run_command(line):
    """Gives what it printed. The workflow takes minutes, and so is only planned."""
    match shlex.split(line, comments=True):
        case ["snakemake", *arguments] | ["truepath", "workflow", *arguments]:
            # The cluster's profile needs a cluster.
            if "slurm" not in arguments:
                program = [sys.executable, "-c", "from truepath.run.cli import main; main()", "workflow"]
                done = subprocess.run([*program, *arguments, "--dry-run"], capture_output=True)
                assert done.returncode == 0, done.stderr.decode(errors="replace")
        case ["truepath", *arguments]:
            if arguments == ["example"]:
                Path("example.csv").unlink()
            done = CliRunner().invoke(main, arguments, catch_exceptions=False)
            assert done.exit_code == 0, f"{line}\n{done.output}"
            return done.output
    return None


@pytest.fixture(scope="module")
def readers_files(tmp_path_factory):
    """What the pages take the reader to have already: short tracks, and a study's settings."""
    folder, seals = tmp_path_factory.mktemp("reader"), example_fixes().groupby("id").head(60)
    for name in ("example.csv", "seals.csv", "others.csv"):
        write_csv(seals, folder / name)
    write_csv(seals.assign(sex=np.where(seals["id"] == "seal_1", "F", "M")), folder / "herd.csv")
    write_csv(seals[seals["id"] == "seal_1"], folder / "seal.csv")
    for name, fixes in zip(("argos.csv", "gps.csv"), double_tagged(), strict=True):
        write_csv(fixes, folder / name)
    write_slope(folder / "depth.tif")
    study = config_with({})["studies"]["metrics"]
    stored = folder / "results/studies/metrics/cells.json"
    stored.parent.mkdir(parents=True)
    stored.write_text(json.dumps({cell.key: cell.settings for cell in cells(study)}), "utf-8")
    return folder


@every_page
def test_examples_run(page, readers_files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(readers_files, tmp_path / "reader"))
    names = {}
    for language, text in blocks(page):
        if language == "python":
            exec(compile(text, str(page), "exec"), names)
        elif language == "yaml":
            Path("mine.yaml").write_text(text, "utf-8")
            config_with(yaml.safe_load(text))
        elif language == "sh":
            for line in text.splitlines():
                run_command(line)
        elif language == "console":
            for session in text.split("$ ")[1:]:
                line, _, printed = session.partition("\n")
                assert run_command(line) == printed


@every_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@every_page
def test_named_files_exist(page):
    pattern = r"(?<![\w./])(?:benchmarks|config|src|tests|workflow)/[\w/]+\.\w+"
    assert [name for name in re.findall(pattern, page.read_text("utf-8")) if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("kind", list(EXAMPLES)[1:])
def test_each_worked_project_runs_the_command_that_its_example_suggests(kind):
    command = f"truepath fit {kind}.csv {EXAMPLES[kind]} --out out"
    assert command in (ROOT / f"docs/projects/{kind}.md").read_text("utf-8")


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\((docs/[\w-]+\.md)", prose(ROOT / "README.md")))
    assert {f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")} <= listed


def test_the_version_is_the_same_everywhere():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))["version"] == version
    assert f"\n## {version}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")
