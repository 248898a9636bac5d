"""Which day a date means.

Days are few even in a long file, so each distinct spelling is worked out in Python. The order of day and
month is a fact about the whole column: it is the one order in which every date exists.
"""

import datetime as dt
import re
from typing import NamedTuple

import numpy as np

from truepath.reading import cells, names
from truepath.reading.options import DATE_ORDERS, utc_offset

# Spreadsheets give a bare time of day a date in 1899 or 1900, and tags write year 0 or 9999 for none.
YEARS = range(1901, 2200)
_MONTHS = (
    "jan ene gen", "feb fev", "mar mrz mrt", "apr avr abr", "may mai mei maj", "jun juin",
    "jul juil", "aug aou ago", "sep set", "oct okt out", "nov", "dec dez dic des",
)  # fmt: skip
_FILLER = re.compile(r"t|st|nd|rd|th|of|at|z|utc|gmt|(mon|tue|wed|thu|fri|sat|sun)[a-z]*")


class DateOrderError(Exception):
    """The dates fit several orders, or none. `row` holds one that shows it."""

    def __init__(self, row: int, orders: list[str]) -> None:
        self.row, self.orders = row, orders


class Spelling(NamedTuple):
    dates: dict[str, dt.date]  # The date under each order in which it exists, or under "" if it needs none.
    offset: dt.timedelta | None
    local: bool


def spelling(text: str) -> Spelling:
    """What a cell says once a bar has replaced its time of day."""
    before, bar, after = text.lower().partition("|")
    zone = re.match(r"\s*(z|utc|gmt)?\s?([+-]\d\d?(:?\d\d)?)?(?![\w/.-])", after)
    offset = utc_offset(zone[0]) if zone else None
    rest = f"{before} {after[zone.end() :] if zone and offset is not None else after}"
    if offset is None and re.search(r"\b(utc|gmt)\b", rest):
        offset = dt.timedelta(0)
    words = [names.key(word) for word in re.findall(r"[^\W\d_]+", rest)]
    local = bool(bar) and any(re.fullmatch(names.LOCAL_TIME, word) for word in words)
    words = [w for w in words if not _FILLER.fullmatch(w) and not re.fullmatch(names.LOCAL_TIME, w)]
    return Spelling(_dates(re.findall(r"\d+", rest), words), offset, local and offset is None)


def _dates(numbers: list[str], words: list[str]) -> dict[str, dt.date]:
    if len(numbers) == 1 and len(numbers[0]) == 8 and not words:
        numbers = [numbers[0][:4], numbers[0][4:6], numbers[0][6:]]
    if len(numbers) + len(words) != 3 or len(words) > 1 or max(map(len, numbers)) > 4:
        return {}
    if words:
        month = next(
            (n for n, starts in enumerate(_MONTHS, 1) if words[0].startswith(tuple(starts.split()))), 0
        )
        year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
        readings = {"": (year, str(month), day)}
    elif len(numbers[0]) == 4:
        readings = {"": (numbers[0], numbers[1], numbers[2])}
    else:
        a, b, c = numbers
        readings = {"dmy": (c, b, a), "mdy": (c, a, b), "ymd": (a, b, c)}
    return {order: date for order, reading in readings.items() if (date := _date(*reading))}


def _date(year: str, month: str, day: str) -> dt.date | None:
    full_year = int(year) + (0 if len(year) != 2 else 1900 if int(year) >= 69 else 2000)
    try:
        return dt.date(full_year, int(month), int(day)) if full_year in YEARS else None
    except ValueError:
        return None


def settle_order(spellings: list[Spelling], rest: cells.Labels, given: str | None, usual: str | None) -> str:
    open_dates = {code: s.dates for code, s in enumerate(spellings) if s.dates and "" not in s.dates}
    if not open_dates:
        return ""
    orders = [order for order in DATE_ORDERS if all(order in dates for dates in open_dates.values())]
    if not orders:
        first = next(order for order in DATE_ORDERS if order in next(iter(open_dates.values())))
        misfits = [code for code, dates in open_dates.items() if first not in dates]
        raise DateOrderError(int(np.isin(rest.codes, misfits).argmax()), [])
    if _half_swapped(spellings, [dates[orders[0]] for dates in open_dates.values()]):
        raise DateOrderError(int(np.isin(rest.codes, list(open_dates)).argmax()), [])
    if given in orders:
        return given
    # With two-digit years, taking the day for the year makes each day a year of its own.
    years = {order: len({dates[order].year for dates in open_dates.values()}) for order in orders}
    orders = [order for order in orders if years[order] == min(years.values())]
    unclear = [code for code, dates in open_dates.items() if len({dates[order] for order in orders}) > 1]
    if not unclear:
        return orders[0]
    # No country writes the month first with dots.
    if "dmy" in orders and all("." in rest.values[code].partition("|")[0] for code in open_dates):
        return "dmy"
    if usual in orders:
        return usual
    raise DateOrderError(int(np.isin(rest.codes, unclear).argmax()), orders)


def _half_swapped(spellings: list[Spelling], left_as_text: list[dt.date]) -> bool:
    """Whether a spreadsheet from another country took days up to the 12th for months, and left the rest."""
    converted = [s.dates[""] for s in spellings if "" in s.dates]
    if not converted or max(d.day for d in converted) > 12 or min(d.day for d in left_as_text) <= 12:
        return False
    as_read = converted + left_as_text
    swapped = [date.replace(month=date.day, day=date.month) for date in converted] + left_as_text
    return max(swapped) - min(swapped) < max(as_read) - min(as_read)
