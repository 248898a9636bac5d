"""The files that pass between stages. Numbers come back exactly as they were written."""

import json
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from truepath.outputs.files import atomic_write
from truepath.simulation import RStream, Trajectory


def read_table(path: str | Path) -> pd.DataFrame:
    return pd.read_csv(path, engine="pyarrow")


def read_tables(inputs: Mapping[str, str]) -> dict[str, pd.DataFrame]:
    """A job's named inputs, apart from the library's own files."""
    return {name: read_table(path) for name, path in inputs.items() if name != "code"}


def read_trajectory(path: str | Path) -> Trajectory:
    return Trajectory.from_table(read_table(path))


def read_stream(path: str | Path) -> RStream:
    return RStream(**json.loads(Path(path).read_bytes()))


def write_stream(stream: RStream, path: str | Path) -> None:
    with atomic_write(path) as scratch:
        scratch.write_text(json.dumps({"seed": stream.seed, "used": stream.used}))
