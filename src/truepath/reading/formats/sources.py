"""From paths, folders and archives to the files that may hold fixes."""

import bz2
import functools
import gzip
import io
import lzma
import os
import re
import shutil
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import numpy as np

from truepath import limits
from truepath.errors import InputError
from truepath.reading.table import NoFixesError

_GIS = r"\.(kml|kmz|geojson|shp|gpkg)"
_TABLES = rf"(\.(csv|tsv|tab|txt|dat|pos|prv|diag|xlsx?|xlsm|ods|(geo)?parquet|pq|gpx)|{_GIS})"
_SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_PACKED = r"\.(gz|bz2|xz)"
_OPENERS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}
# Past this many bytes a file is measured before it is kept, so that refusing it takes little memory.
_KEPT_UNMEASURED = 1 << 28
_ZIP = b"PK\x03\x04"
_ZIP_DEPTH = 2  # Portals send a zip of one zip for each tag.
# Wildlife Computers repeats a tag's fixes, rounded and at other times, in its files of dives and the like.
_LOCATIONS = re.compile(r"(.*?)(-\d{1,2})?-locations\.csv", re.IGNORECASE)
_OWN_FIXES = re.compile(r".*-(locations|fastgps)\.csv", re.IGNORECASE)


@dataclass(frozen=True)
class Document:
    """A file on disk or in an archive."""

    place: PurePosixPath  # Its whole path, through any archives.
    origin: Path  # The file on disk.
    packed: Callable[[], bytes | memoryview]
    named: bool  # The user named it, and so it must hold fixes.
    name: str = ""  # As much of its path as tells it from the others.

    @property
    def stem(self) -> str:
        return re.sub(f"({_TABLES})?({_PACKED})?$", "", self.name, flags=re.IGNORECASE) or self.name

    @property
    def is_gis(self) -> bool:
        return bool(re.search(f"{_GIS}({_PACKED})?$", self.place.name, re.IGNORECASE))

    def read(self) -> memoryview:
        with _unpacking(self.place.name):
            data = memoryview(self.packed())
            opener = next((opener for magic, opener in _OPENERS.items() if data[: len(magic)] == magic), None)
            if opener is None:
                return data
            unpacked = io.BytesIO()
            with opener(io.BytesIO(data)) as stream:
                while chunk := stream.read(1 << 24):
                    check_size(stream.tell(), self.name)
                    if stream.tell() <= _KEPT_UNMEASURED:
                        unpacked.write(chunk)
                stream.seek(unpacked.tell())
                shutil.copyfileobj(stream, unpacked)
            return unpacked.getbuffer()


def documents(paths: list[Path]) -> list[Document]:
    """Each file once, in the order given."""
    found: dict[PurePosixPath, Document] = {}
    for path in paths:
        inside = list(_on_disk(path.expanduser(), named=True))
        if not inside:
            raise InputError(f"{path} holds no CSV, Excel, Parquet, GPX or GIS file.")
        found |= {document.place: document for document in inside}
    # Files of one name in several folders are told apart, and their animals named, by their folders.
    plain = [replace(document, name=document.place.name) for document in found.values()]
    repeats = Counter(document.stem for document in plain)
    folders = zip(*(d.place.parts for d in plain if repeats[d.stem] > 1), strict=False)
    shared = next((depth for depth, parts in enumerate(folders) if len(set(parts)) > 1), -1)
    return [d if repeats[d.stem] == 1 else replace(d, name="/".join(d.place.parts[shared:])) for d in plain]


def companions(found: list[Document]) -> set[Document]:
    """The files that only repeat the fixes of a tag's Locations file."""
    tags = defaultdict(list)
    for document in found:
        if match := _LOCATIONS.fullmatch(document.place.name):
            tags[document.place.parent].append(f"{match[1]}-")
    others = [d for d in found if not d.named and not _OWN_FIXES.fullmatch(d.place.name)]
    return {d for d in others if d.place.name.startswith(tuple(tags[d.place.parent]))}


def check_size(size: int, name: str, limit: int | None = None) -> None:
    limit = limit or limits.MAX_INPUT_BYTES
    if size > limit:
        raise InputError(
            f"{name} holds over {limit / 1e9:g} GB once unpacked, which is the limit for its kind. "
            "Split it by animal, or export fewer columns."
        )


def is_workbook(name: str, data: memoryview) -> bool:
    if data[:4] != _ZIP:
        return bytes(data[:4]) == b"\xd0\xcf\x11\xe0"
    with _unpacking(name):
        archive = zipfile.ZipFile(io.BytesIO(data))
    if not {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
        return False
    check_size(sum(member.file_size for member in archive.infolist()), name, limits.MAX_MARKUP_BYTES)
    return True


def _on_disk(path: Path, named: bool) -> Iterator[Document]:
    if path.is_dir():
        for child in sorted(path.rglob("*")):
            if _may_hold_fixes(PurePosixPath(child.relative_to(path).as_posix())) and child.is_file():
                yield from _on_disk(child, named=False)
        return
    if not path.exists():
        raise InputError(f"There is no file or folder {path}.")
    check_size(path.stat().st_size, str(path))
    place = PurePosixPath(Path(os.path.normpath(path.absolute())).as_posix())
    packed: Callable[[], bytes | memoryview] = functools.partial(_contents, path)
    if path.suffix.lower() == ".shp":
        packed = functools.partial(
            _shapefile,
            {PurePosixPath(p.name): p.read_bytes for p in path.parent.iterdir()},
            PurePosixPath(path.name),
        )
    yield from _opened(Document(place, path, packed, named), _ZIP_DEPTH)


def _contents(path: Path) -> bytes | memoryview:
    # NumPy's large pages make reading three times as fast, but it cannot read a pipe.
    return np.fromfile(path, np.uint8).data if path.is_file() else path.read_bytes()


def _shapefile(files: Mapping[PurePosixPath, Callable[[], bytes]], main: PurePosixPath) -> bytes:
    """The files that make up a shapefile, as one zip, which GDAL can read from memory."""
    parts = {
        path.suffix.lower(): read
        for path, read in files.items()
        if path.with_suffix("") == main.with_suffix("")
    }
    if not {".shx", ".dbf"} <= set(parts):
        raise NoFixesError(f"{main.name} needs its .shx and .dbf files beside it. Copy them there too.")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for suffix in filter(parts.__contains__, _SHAPEFILE_PARTS):
            archive.writestr(f"layer{suffix}", parts[suffix]())
    return packed.getvalue()


def _opened(document: Document, depth: int) -> Iterator[Document]:
    """The document itself or, if it is a zip, the files in it."""
    if document.place.suffix.lower() == ".kmz":
        yield replace(document, packed=functools.partial(_kml_within, document))
        return
    if document.place.suffix.lower() != ".zip":
        yield document
        return
    if depth == 0:
        raise InputError(f"{document.place.name} is a zip within a zip within a zip. Unpack it first.")
    with _unpacking(document.place.name):
        archive = zipfile.ZipFile(io.BytesIO(document.packed()))
    members = [m for m in archive.infolist() if not m.is_dir() and _may_hold_fixes(PurePosixPath(m.filename))]
    parts = [m for m in archive.infolist() if m.filename.lower().endswith(_SHAPEFILE_PARTS[1:])]
    check_size(sum(member.file_size for member in members + parts), document.place.name)
    for member in sorted(members, key=lambda member: member.filename):
        place = document.place / member.filename.lstrip("/")
        packed = functools.partial(archive.read, member)
        if place.suffix.lower() == ".shp":
            files = {
                PurePosixPath(name): functools.partial(archive.read, name) for name in archive.namelist()
            }
            packed = functools.partial(_shapefile, files, PurePosixPath(member.filename))
        yield from _opened(Document(place, document.origin, packed, named=False), depth - 1)


def _kml_within(document: Document) -> bytes:
    archive = zipfile.ZipFile(io.BytesIO(document.packed()))
    for member in (member for member in archive.infolist() if member.filename.lower().endswith(".kml")):
        check_size(member.file_size, document.place.name, limits.MAX_MARKUP_BYTES)
        return archive.read(member)
    return b""


def _may_hold_fixes(path: PurePosixPath) -> bool:
    litter = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return not litter and bool(re.search(rf"({_TABLES}({_PACKED})?|\.zip)$", path.name, re.IGNORECASE))


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(
            f"{name} cannot be opened ({reason}). Check that it is whole and readable."
        ) from error
