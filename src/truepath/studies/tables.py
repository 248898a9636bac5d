"""A study's tables, put together from its cached batches with only one batch in memory at a time."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet

from truepath.outputs.files import atomic_write
from truepath.studies.summary import summarise

# Each cell's `labels`, `key` and the `files` of its batches.
type Cells = Sequence[Mapping[str, Any]]


def write_settings(cells: Cells, path: str | Path) -> None:
    """Each cell's settings as its batches used them, ready for `replicate`."""
    settings = {cell["key"]: pd.read_parquet(cell["files"][0]).attrs["settings"] for cell in cells}
    with atomic_write(path) as scratch:
        scratch.write_text(json.dumps(settings, indent=2), encoding="utf-8")


class Replicates:
    """The table with a row for each replicate, as parts that can be walked through many times."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        schemas = (pyarrow.parquet.read_schema(file) for cell in cells for file in cell["files"])
        # Cells of different models have different columns.
        self.columns = list(dict.fromkeys(name for schema in schemas for name in schema.names))

    def __iter__(self) -> Iterator[pd.DataFrame]:
        for cell in self.cells:
            yield from (_labelled(batch.reindex(columns=self.columns), cell) for batch in _batches(cell))


def summary(cells: Cells) -> pd.DataFrame:
    return pd.concat([_labelled(summarise(_batches(cell)), cell) for cell in cells], ignore_index=True)


def _batches(cell: Mapping[str, Any]) -> Iterator[pd.DataFrame]:
    return map(pd.read_parquet, cell["files"])


def _labelled(table: pd.DataFrame, cell: Mapping[str, Any]) -> pd.DataFrame:
    labels = pd.DataFrame({**cell["labels"], "cell": cell["key"]}, index=table.index)
    return pd.concat([labels, table], axis=1)
