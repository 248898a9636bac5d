"""The steps that docs/architecture.md gives for adding a question."""

import re
import subprocess
import sys

import pytest
from made_up import herd, read_table

from truepath.sources import PACKAGE, workflow_folder

USE = """
import truepath as tp, truepath.analysis

tp.__path__.insert(0, ".")
truepath.analysis.__path__.append("analysis")
from truepath.run.cli import main

tp.fit("in.csv", "irw").table("north", north_of=59).to_csv("library.csv", index=False)
main("fit in.csv --model irw --north-of 59 --no-report --out out".split())
"""


def test_a_new_question_is_one_file_and_two_lines(tmp_path):
    page = (workflow_folder() / "docs/architecture.md").read_text("utf-8")
    ((name, code),) = re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL)
    ((option, table),) = re.findall(r"```text\n(north_of.*)\n\n(.*)\n```", page)
    (tmp_path / name).parent.mkdir()
    (tmp_path / name).write_text(code, "utf-8")
    text = (PACKAGE / "catalogue.py").read_text("utf-8")
    for line, before in ((option, "    seed: int"), (table, '    Table("draws"')):
        text = text.replace(before, f"    {line}\n{before}")
    (tmp_path / "catalogue.py").write_text(text, "utf-8")
    herd("a", "b").to_csv(tmp_path / "in.csv", index=False)

    subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, check=True, capture_output=True)
    found = read_table(tmp_path / "out/north.csv")
    assert found[["hours_low", "share"]].to_numpy().ravel().tolist() == pytest.approx([47, 1, 47, 1])
    assert (found == read_table(tmp_path / "library.csv")).all(axis=None)
