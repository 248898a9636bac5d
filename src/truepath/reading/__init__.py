"""From the files that ecologists have to one tidy table of fixes.

    sources → formats → table → times, positions, sensors, precision, animals → rows → study → result

Only `names` knows vendors' headers. Where a wrong guess would change the answer, reading stops with a
message that names the option; a row that cannot be used is kept, with the reason.
"""

from typing import Any, NamedTuple

import pandas as pd

from truepath.reading.asked import read_times
from truepath.reading.options import ReadOptions, Source
from truepath.reading.result import Reading
from truepath.reading.study import read_rows
from truepath.reading.tidy import already_tidy

__all__ = ["Herd", "ReadOptions", "Reading", "Source", "as_herd", "read", "read_rows", "read_times"]


def read(source: Source, **options: Any) -> pd.DataFrame:
    """The usable fixes in a file, folder, zip, DataFrame or list of them, sorted by animal and time.

    The options are the fields of `ReadOptions`. `read_rows` also tells which rows were left out, and why.
    """
    return read_rows(source, **options).usable_fixes()


class Herd(NamedTuple):
    fixes: pd.DataFrame
    lost: dict[str, str]  # the animals with no usable fix, and why


def as_herd(source: Source, **options: Any) -> Herd:
    """The same fixes as `read`, but a tidy DataFrame passes straight through, without gaining columns."""
    plain = all(value is None for value in options.values())
    tidy = already_tidy(source) if plain and isinstance(source, pd.DataFrame) else None
    if tidy is not None:
        return Herd(tidy, {})
    reading = read_rows(source, **options)
    return Herd(reading.usable_fixes(), reading.lost_animals())
