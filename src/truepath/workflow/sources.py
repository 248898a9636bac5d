"""The library files on which a script's results depend.

Snakemake reruns a rule when its script changes, but knows nothing of what the script imports. So each rule
takes as an input a manifest: the checksums of those files. They are found by following imports, so the list
cannot go stale.
"""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from truepath.outputs.files import atomic_write

PACKAGE = Path(__file__).resolve().parents[1]

# A method such as `fit.plot()` imports these only when called. If they counted, a new colour would refit.
DRAWING = tuple(
    f"truepath.{name}"
    for name in ("outputs.figures", "outputs.report", "run.api.report", "run.api.summary", "run.batch.report")
)


def manifest(script: Path, folder: Path) -> str:
    """The path of the script's manifest in `folder`, which is rewritten only if a source has changed."""
    return _listing(sources_of(script), folder / f"{script.stem}.txt")


def library_manifest(folder: Path) -> str:
    """The same for every module."""
    return _listing(sorted(map(str, PACKAGE.rglob("*.py"))), folder / "truepath.txt")


def _listing(sources: list[str], path: Path) -> str:
    text = "".join(map(_checksum_line, sources)).encode()
    if not path.is_file() or path.read_bytes() != text:
        with atomic_write(path) as scratch:
            scratch.write_bytes(text)
    return path.as_posix()


def sources_of(script: Path) -> list[str]:
    """The modules of truepath that the script imports, directly or not, and the data files that they name."""
    found: set[Path] = set()
    waiting = [script]
    while waiting:
        new = _needs(waiting.pop()) - found
        found |= new
        waiting += [path for path in new if path.suffix == ".py"]
    return sorted(map(str, found))


@cache
def _checksum_line(source: str) -> str:
    path = Path(source)
    return f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(PACKAGE).as_posix()}\n"


@cache
def _needs(module: Path) -> frozenset[Path]:
    text = module.read_text(encoding="utf-8")
    beside = (path for path in module.parent.iterdir() if path.suffix not in ("", ".py"))
    data = [path for path in beside if path.name in text and path.is_relative_to(PACKAGE)]
    return frozenset([*data, *filter(None, map(_file_of, _imported_names(ast.parse(text))))])


def _imported_names(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = (prefix + alias.name for alias in node.names)
            yield from (name for name in names if node in tree.body or not name.startswith(DRAWING))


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
