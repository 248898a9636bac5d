"""The report of a fit that was made in Python, where there is no run and so no record of one."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from truepath.analysis.checks import check_columns
from truepath.arrays import Columns
from truepath.errors import InputError
from truepath.outputs.plot_data import Sketch
from truepath.outputs.report.page import Contents, write_report
from truepath.outputs.report.tiles import origin_of
from truepath.run.api.fitted import Fit
from truepath.versions import versions


def report_fit(fit: Fit, path: Path, tiles: str | None) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A report is a web page, so give it a name that ends in .html, not {path.name!r}.")
    if tiles is not None:
        origin_of(tiles)
    first = next(iter(fit.tracks.values()))
    settings = {"model": first.model_name, "bayes": fit.is_bayesian, "gap": fit.gap, "seed": 0}
    hashes = pd.util.hash_pandas_object(fit.fixes, index=False).to_numpy()
    facts = {
        "versions": versions(),
        "settings": settings | {"tiles": tiles},
        "reading": {},
        "inputs": {"the table of fixes": f"sha256:{hashlib.sha256(hashes.tobytes()).hexdigest()}"},
    }
    write_report(Contents(fit.animals, fit.parameters, _drawn(fit), facts), path)


def _drawn(fit: Fit) -> Iterator[tuple[Sketch, Columns]]:
    for name, own in fit.tracks.items():
        yield Sketch.of(own, fit.movement(name).along), check_columns(own)
