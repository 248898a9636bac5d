"""What one column says of the time, and the messages for one that cannot be read."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from truepath.arrays import Flags
from truepath.errors import InputError
from truepath.reading import cells, counts, dates, names
from truepath.reading.dates import Parts
from truepath.reading.days import DateOrderError
from truepath.reading.table import Table

ORDER_WORDS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


class UnclearDatesError(InputError):
    """The dates fit several orders. Other files of the same layout may settle which."""


def column_parts(
    table: Table, header: str, expect_calendar: bool, usual_order: str | None = None, dated: bool = False
) -> Parts:
    """What one column says of day, time of day and zone."""
    column = table.columns[header]
    if counts.holds_numbers(table, header):
        dated = dated or bool(re.search("date|stamp|gmt|utc|epoch|unix|posix|datum", names.key(header)))
        values = table.numbers(header)
        counted = counts.from_count(values, dated, expect_calendar)
        is_date = re.search("date(?!time)|datum|fecha", names.key(header))
        if not is_date or (column := counts.six_digit_dates(column, values, counted)) is None:
            return counted
    stated = re.search(r"(d)d?\W?(m)m?\W?(y)y|(m)m?\W?(d)d?\W?(y)y|(y)y\W?(m)m\W?(d)d", header.lower())
    usual_order = "".join(filter(None, stated.groups())) if stated else usual_order
    try:
        usual_order = usual_order or names.settled_by_format(table.headers).get("date_order")
        return dates.parse(column, table.options.date_order, usual_order)
    except DateOrderError as error:
        if not error.orders:
            problem = "has day and month in another order than other dates. Export the file again."
            raise InputError(table.fault(error.row, header, problem)) from None
        ways = " or ".join(ORDER_WORDS[order] for order in error.orders)
        remedy = " or ".join(f"--date-order {order}" for order in error.orders)
        problem = f"could be {ways}, and no other date settles it. Say which, with {remedy}."
        raise UnclearDatesError(table.fault(error.row, header, problem)) from None


def covers(values: NDArray[Any], table: Table, header: str) -> bool:
    """Whether at least half of the column's filled cells gave a value."""
    count = int((~np.isnan(values)).sum())
    column = table.columns[header]
    return count > 0 and (2 * count >= len(table) or 2 * count >= int(cells.filled(column).sum()))


def unreadable(table: Table, header: str, bad: Flags, what: str = "a date and time") -> InputError:
    row = int((bad & cells.filled(table.columns[header])).argmax())
    problem = (
        f"is not {what}. Write times like 2024-01-31 14:30:00, or name the columns with --time and --date."
    )
    return InputError(table.fault(row, header, problem))
