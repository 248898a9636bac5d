"""One animal's fit as columns of the output tables, back on the Earth and the calendar."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from truepath.tracks.clock import column_of

# A long table is made and written in parts of about this many rows.
PART_ROWS = 500_000


def unused_name(name: str, taken: Iterable[str]) -> str:
    """A user's column name, with `_given` after it if it is taken. Many programs ignore letter case."""
    folded = {other.lower() for other in taken}
    while name.lower() in folded:
        name = f"{name}_given"
    return name


def assemble(parts: Iterable[tuple[str, Mapping[str, NDArray[Any]]]]) -> pd.DataFrame:
    """One table from each animal's id and columns."""
    ids, tables = zip(*parts, strict=True)
    sizes = [len(next(iter(table.values()))) for table in tables]
    joined = {name: column_of(np.concatenate([table[name] for table in tables])) for name in tables[0]}
    owner = pd.array(list(ids), dtype="str").take(np.repeat(np.arange(len(ids)), sizes))
    return pd.DataFrame({"id": owner, **joined}, copy=False)
