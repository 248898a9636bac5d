"""The manual's pictures of fits. `python docs/figures/draw.py` draws them all, or give it some names."""

import ast
import sys
from functools import partial
from pathlib import Path

import jupytext
import numpy as np

import truepath as tp
from truepath.simulation import Trajectory, observe, regular_times, simulate
from truepath.simulation.example import on_earth
from truepath.simulation.projects import fixes_of

HERE = Path(__file__).parent
DPI = 120


def project(kind):
    """Runs a worked project's page. A cell that is followed by a picture ends in that picture's figure."""
    cells = jupytext.read(HERE.parent / "projects" / f"{kind}.md").cells
    names = {"file": fixes_of(kind)}
    for cell, after in zip(cells, [*(cell.source for cell in cells[1:]), ""], strict=True):
        if cell.cell_type == "code" and "tags" not in cell.metadata:
            *before, last = ast.parse(cell.source).body
            exec(ast.unparse(before), names)
            shown = eval(ast.unparse(last), names)
            if after.startswith("!["):
                shown.savefig(HERE / Path(after.splitlines()[0].rstrip(")")).name, dpi=DPI)
            else:
                print(shown.to_string())


def switching_animal():
    """Hourly fixes, with 30 hours each of travel, search and rest in turn."""
    rng, hours = np.random.default_rng(2), regular_times(0, 540, 1)
    travel, search = (
        np.diff(simulate("ctcrw", {"beta": beta, "sigma": sigma}, hours, rng).points)
        for beta, sigma in ((0.05, 300), (3, 2500))
    )
    steps = np.choose(np.arange(len(hours) - 1) // 30 % 3, [travel, search, 0])
    fixes = observe(Trajectory(hours[1:], steps.cumsum()), rng, tau=15)
    return on_earth(fixes, (21.5, -21.5)).assign(id="simulated", sensor="gps")


def along_track():
    tp.fit(switching_animal()).plot("simulated").savefig(HERE / "along_track.png", dpi=DPI)


def checks():
    tp.fit(switching_animal(), "ctcrw").plot_checks().savefig(HERE / "checks.png", dpi=DPI)


PICTURES = {"along_track": along_track, "checks": checks} | {
    page.stem: partial(project, page.stem) for page in (HERE.parent / "projects").glob("*.md")
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PICTURES:
        PICTURES[name]()
