"""Tables as Parquet, which keeps their types."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa

from truepath.outputs.writing.files import atomic_write


def write_parquet(parts: Iterable[pd.DataFrame], path: Path) -> None:
    """Write a table that comes in parts, of which the first sets the types."""
    from pyarrow.parquet import ParquetWriter

    tables = (pa.Table.from_pandas(part, preserve_index=False) for part in parts)
    first = next(tables)
    with atomic_write(path) as scratch, ParquetWriter(scratch, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table.cast(first.schema))
