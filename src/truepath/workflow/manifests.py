"""Checksums of the library files behind each script. A rule takes them as an input, and so reruns."""

from functools import cache
from pathlib import Path

from truepath.outputs.files import atomic_write
from truepath.sources import PACKAGE, checksum, sources_of


def manifest(script: Path, folder: Path) -> str:
    """The path of the script's manifest in `folder`, which is rewritten only if a source has changed."""
    return _listing(sources_of(script), folder / f"{script.stem}.txt")


def library_manifest(folder: Path) -> str:
    """The same for every module, and for the report's templates."""
    sources = (path for suffix in ("py", "html", "js", "css") for path in PACKAGE.rglob(f"*.{suffix}"))
    return _listing(sorted(sources), folder / "truepath.txt")


def _listing(sources: list[Path], path: Path) -> str:
    text = "".join(map(_line, sources)).encode()
    if not path.is_file() or path.read_bytes() != text:
        with atomic_write(path) as scratch:
            scratch.write_bytes(text)
    return path.as_posix()


@cache
def _line(source: Path) -> str:
    return f"{checksum(source)}  {source.relative_to(PACKAGE).as_posix()}\n"
