"""Tables of times at which positions are wanted, such as the dives of a study."""

from typing import Any

import numpy as np
import pandas as pd

from truepath.errors import InputError
from truepath.reading import cells, times
from truepath.reading.columns import animals
from truepath.reading.formats import frames
from truepath.reading.options import Item, ReadOptions
from truepath.reading.rows import time_column
from truepath.reading.study import one_table
from truepath.reading.table import Search


def read_times(source: Item, *, calendar: bool = False, **options: Any) -> pd.DataFrame:
    """`id` if the table has one, `time`, and its other columns as they were, in the order of its rows.

    Of ReadOptions, `id`, `time`, `date`, `date_order` and `time_zone` apply. `calendar` says that the
    fixes have calendar times, so that numbers here may be spreadsheet days or Unix seconds.
    """
    settings = ReadOptions.from_keywords(options)
    in_memory = isinstance(source, pd.DataFrame)
    table = one_table(source, Search(settings, every_column=not in_memory), "the table of times")
    if not table.recognised("time") and not settings.time and (starts := table.recognised("start")):
        table = table.naming(time=starts[0])  # Tables of dives and haul-outs have a start and an end.
    if not len(table):
        raise InputError(f"{table.name} has no rows. It needs a header, with a time on each line below.")
    time = times.row_times(table, calendar)
    if (untimed := np.isnan(time.values)).any():
        row, problem = int(untimed.argmax()), "is not a time. Correct it, or delete the row."
        raise InputError(
            table.fault(row, time.headers[0], problem) if time.headers else f"{table.name} has no times."
        )
    leading = {"time": time_column(time.values)}
    has_ids = "id" in table.columns and cells.has_values(table.columns["id"])
    if has_ids and not settings.id and not table.recognised("animal"):
        table = table.naming(id="id")  # One time for each animal is no reason to take ids for row numbers.
    sources = {"time": time.headers}
    if id_headers := list(animals.id_columns(table, ~untimed)):
        sources["id"] = id_headers[:1]
        ids = animals.row_animals(table, ~untimed, "")
        if (nameless := ids.each(lambda animal: not animal, bool)).any():
            raise InputError(
                f"{table.where(int(nameless.argmax()))} names no animal. Add its id, or delete the row."
            )
        leading = {"id": ids.column(), **leading}
    if isinstance(source, pd.DataFrame):
        others = pd.DataFrame(frames.with_index_columns(source)).reset_index(drop=True)
    else:
        others = pd.DataFrame(
            {
                h: cells.as_given(table.columns[h])
                for h in table.columns
                if h or cells.has_values(table.columns[h])
            }
        )
    # The columns that gave the time and id stay, unless the new ones merely respell them.
    respelt = [h for h in others if sources.get(str(h).strip().lower()) == [str(h).strip()]]
    others = others.drop(columns=respelt).rename(columns={"id": "id_as_given", "time": "time_as_given"})
    return pd.concat([pd.DataFrame(leading), others], axis=1)
