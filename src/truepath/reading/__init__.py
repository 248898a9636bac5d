"""From the files that ecologists have to one tidy table of fixes.

    formats/ → table → times/ and columns/ → rows → study → result

What is known of vendors stands in tables: `columns.names`, `columns.validity`, `columns.sensors` and
`formats.reports`. Where a wrong guess would change the answer, reading stops with a message that names the
option. A row that cannot be used is kept, with the reason.
"""

from typing import Any

import pandas as pd

from truepath.reading.asked import read_times
from truepath.reading.options import ReadOptions, Source
from truepath.reading.result import Reading
from truepath.reading.study import read_rows, read_study
from truepath.reading.table import Search

__all__ = ["ReadOptions", "Reading", "Source", "read", "read_rows", "read_times"]


def read(source: Source, **options: Any) -> pd.DataFrame:
    """Read the usable fixes in tag exports.

    Args:
        source: A path to a file, folder or zip, a DataFrame, or a list of them.
        **options: The reading options of docs/input.md, such as `id="ptt"` or `date_order="dmy"`.
            None is needed unless a message asks for it.

    Returns:
        The fixes, sorted by animal and time: `id`, `time`, `lon` and `lat` or `x` and `y`, whatever they say
        of their sensor and error, and `file` and `line`. `read_rows` also tells which rows were left out.

    Example:
        >>> fixes = tp.read("example.csv")
    """
    return read_study(source, Search(ReadOptions.from_keywords(options))).usable_fixes()
