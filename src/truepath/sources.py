"""The source files on which a module depends, found by following its imports.

numba and Snakemake each watch only the one file that they run. With these lists, the compiled code and the
workflow's results are made again whenever anything behind them changes.
"""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

# Parsing each file would add a tenth of a second to every start. The last form is that of catalogue.py.
_IMPORT = re.compile(
    r'^( *(?:lazy )?)(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+)|.*"(truepath[\w.]+):\w+")',
    re.MULTILINE,
)
# These are imported only when something is drawn. If they counted, a new colour would refit every animal.
_DRAWING = ("truepath.outputs.figures", "truepath.outputs.report", "truepath.run.summary")


def workflow_folder() -> Path:
    """The folder that holds the Snakefile: the repository for a checkout, or the copy that a wheel ships."""
    shipped = PACKAGE / "workflow" / "files"
    return shipped if shipped.is_dir() else PACKAGE.parents[1]


def sources_of(module: Path) -> list[Path]:
    """The modules that this one imports, directly or not, and the data files that they name."""
    found: set[Path] = set()
    waiting = [module]
    while waiting:
        new = _needs(waiting.pop()) - found
        found |= new
        waiting += [path for path in new if path.suffix == ".py"]
    return sorted(found)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"


@cache
def _needs(module: Path) -> frozenset[Path]:
    text = module.read_text(encoding="utf-8")
    named = (module.with_name(name) for name in re.findall(r'"([\w-]+\.(?:toml|csv|json|npz))"', text))
    return frozenset([*filter(Path.is_file, named), *filter(None, map(_file_of, _imported_names(text)))])


def _imported_names(text: str) -> Iterator[str]:
    for late, module, members, *whole in _IMPORT.findall(text):
        names = [f"{module}.{member}" for member in re.findall(r"\w+", members)] or ["".join(whole)]
        yield from (name for name in names if not (late and name.startswith(_DRAWING)))


@cache
def _file_of(name: str) -> Path | None:
    """The file that defines a dotted name, or None if it is not truepath's."""
    top, *parts = name.split(".")
    if top != "truepath":
        return None
    stem = PACKAGE.joinpath(*parts)
    for path in (stem / "__init__.py", stem.with_suffix(".py")):
        # Modules are in lower case. Windows and macOS would else take the class `Fit` for fit.py.
        if name.islower() and path.is_file():
            return path
    return _file_of(name.rpartition(".")[0])


def files_of(path: Path) -> list[Path]:
    """The files that make up an input: itself, those in a folder, or a shapefile with its other parts."""
    if path.suffix.lower() == ".shp" and path.is_file():
        return sorted(each for each in path.parent.iterdir() if each.stem == path.stem and each.is_file())
    return sorted(filter(Path.is_file, path.rglob("*") if path.is_dir() else [path]))
