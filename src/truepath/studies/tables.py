"""A study's tables, put together from its cached batches with only one batch in memory at a time."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow.parquet

from truepath.studies.summary import summarise
from truepath.writing.files import atomic_write
from truepath.writing.tables import write_csv

# Each cell's `labels`, `key` and the `files` of its batches.
Cells = Sequence[Mapping[str, Any]]


def write_settings(cells: Cells, path: str | Path) -> None:
    """Each cell's settings as its batches used them, ready for `replicate`."""
    settings = {cell["key"]: pd.read_parquet(cell["files"][0]).attrs["settings"] for cell in cells}
    with atomic_write(path) as scratch:
        scratch.write_text(json.dumps(settings, indent=2), encoding="utf-8")


def write_replicates(cells: Cells, path: str | Path) -> None:
    names = (
        name for cell in cells for file in cell["files"] for name in pyarrow.parquet.read_schema(file).names
    )
    columns = list(dict.fromkeys(names))
    parts = (_labelled(batch.reindex(columns=columns), cell) for cell in cells for batch in _batches(cell))
    with atomic_write(path) as scratch, scratch.open("wb") as whole, TemporaryDirectory() as folder:
        for index, part in enumerate(parts):
            write_csv(part, piece := Path(folder, "part.csv"))
            whole.write(piece.read_bytes().partition(b"\n")[2] if index else piece.read_bytes())


def summary(cells: Cells) -> pd.DataFrame:
    return pd.concat([_labelled(summarise(_batches(cell)), cell) for cell in cells], ignore_index=True)


def _batches(cell: Mapping[str, Any]) -> Iterator[pd.DataFrame]:
    return map(pd.read_parquet, cell["files"])


def _labelled(table: pd.DataFrame, cell: Mapping[str, Any]) -> pd.DataFrame:
    labels = pd.DataFrame({**cell["labels"], "cell": cell["key"]}, index=table.index)
    return pd.concat([labels, table], axis=1)
