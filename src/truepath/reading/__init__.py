"""From files to fixes. This first form reads tables whose columns already have truepath's own names."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from truepath.reading.options import ReadOptions, Source

__all__ = ["ReadOptions", "Reading", "Source", "as_fixes", "read", "read_rows", "read_times"]


@dataclass(frozen=True)
class Reading:
    rows: pd.DataFrame
    fixes: pd.DataFrame
    files: tuple[Path, ...]

    def usable_fixes(self) -> pd.DataFrame:
        return self.fixes.reset_index(drop=True)

    def account(self) -> str:
        return f"{len(self.fixes)} usable fixes in {len(self.rows)} rows"


def read_times(source: Any) -> pd.DataFrame:
    if not isinstance(source, pd.DataFrame):
        source = pd.read_csv(source, dtype={"id": str, "class": str})
    table: pd.DataFrame = source.reset_index(drop=True)
    if table["time"].dtype.kind in "iuf":
        return table.astype({"time": float})
    return table.assign(time=pd.to_datetime(table["time"], utc=True, format="ISO8601").dt.as_unit("us"))


def read_rows(source: Source, **options: Any) -> Reading:
    items: Any = source if isinstance(source, list | tuple) else [source]
    tables = []
    for item in items:
        table = read_times(item)
        name = "table" if isinstance(item, pd.DataFrame) else Path(item).name
        ids = table["id"].astype(str) if "id" in table else name.split(".")[0]
        tables.append(table.assign(id=ids, file=name, line=table.index + 2))
    rows = pd.concat(tables, ignore_index=True)
    keys = [name for name in ("id", "time", "lon", "lat", "x", "y") if name in rows]
    if "class" in rows:
        rows["sensor"] = rows["class"].map(lambda label: "gps" if label == "G" else "argos")
    rows["reason"] = pd.Series("", index=rows.index).mask(rows.duplicated(keys), "duplicate")
    rows["reason"] = rows["reason"].mask(rows[keys].isna().any(axis=1), "no position")
    rows["used"] = rows["reason"] == ""
    fixes = rows[rows["used"]].drop(columns=["used", "reason"]).sort_values(keys)
    return Reading(rows, fixes, tuple(Path(item) for item in items if not isinstance(item, pd.DataFrame)))


def read(source: Source, **options: Any) -> pd.DataFrame:
    return read_rows(source, **options).usable_fixes()


def as_fixes(source: Source, **options: Any) -> pd.DataFrame:
    return read(source, **options)
