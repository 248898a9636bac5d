"""A long table that waits on disk, so that memory holds one part of it at a time."""

import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from truepath.arrays import Columns


class Spool:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def of(cls, parts: Iterable[Columns], path: Path) -> Self:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            for part in parts:
                pickle.dump(part, file, pickle.HIGHEST_PROTOCOL)
        return cls(path)

    def __iter__(self) -> Iterator[Columns]:
        with self.path.open("rb") as file:
            while file.peek(1):
                yield pickle.load(file)
