"""Each row's time, from whichever columns hold it.

Names say which columns may hold the time, and contents say what they hold: an instant, a date that needs
a time of day from another column, a count of days or seconds, or nothing of use, as when a spreadsheet
has spoilt the timestamps. The best-named reading that works is taken, unless another refines it.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from truepath.arrays import Flags
from truepath.errors import InputError
from truepath.reading import cells
from truepath.reading.columns import names
from truepath.reading.table import NoFixesError, Table
from truepath.reading.times import dates, numbers, zones
from truepath.reading.times.dates import DateOrderError, Durations, Instants, Parts

# Numbers under these names count elapsed time, and are never a time of day.
_DURATIONS = ("t", "dt", "days", "hours", "seconds", "fixtime", "gpsfixtime")
_HOUR = np.timedelta64(3_600_000_000, "us")
_ORDER_WORDS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


class UnclearDatesError(InputError):
    """The dates fit several orders. Other files of the same layout may settle which."""


class Times(NamedTuple):
    values: NDArray[Any]  # UTC instants with NaT, or plain numbers with NaN.
    headers: list[str]
    repeated: Flags | None = None  # Local times that a clock change repeats or skips.
    order: str = ""
    dates_only: bool = False


def row_times(table: Table, expect_calendar: bool, usual_order: str | None = None) -> Times:
    """`expect_calendar` says that numbers in the range of dates are dates, whatever their header."""
    headers = time_headers(table)
    named = _named(table)
    faults: list[InputError] = []
    best: tuple[Parts, list[str]] | None = None
    for parts, used in _readings(table, headers, expect_calendar, usual_order, faults):
        if not set(named) <= set(used):
            continue
        if best is None or parts.refines(best[0]):
            best = parts, used
        if best[0].has_seconds:
            break
    counted = len(named) == 1 and numbers.holds_numbers(table, named[0])
    if faults and not counted and (best is None or not best[0].has_clock):
        raise faults[0]
    if best is None:
        return _plain_numbers(table, headers)
    parts, used = _with_half_day(table, *best)
    values, repeated, zone = zones.to_utc(table, parts, used)
    how = ", ".join(filter(None, [_ORDER_WORDS.get(parts.order), zone]))
    table.note("time", used, f"{' + '.join(used)} ({how})")
    return Times(values, used, repeated, parts.order, not parts.has_clock)


def time_headers(table: Table) -> list[str]:
    """The columns that may hold the time: those named, then those in UTC, and local ones last."""
    named = _named(table)
    found = sorted(table.recognised("time"), key=zones.preference)
    if not (named or found or table.recognised("year")):
        raise NoFixesError(
            f"{table.name} has no column of times that truepath knows. Name it with --time. {table.listing()}"
        )
    if len(named) == 2:
        return named
    return [h for h in dict.fromkeys(named + found) if h in named or cells.has_values(table.columns[h])]


def _named(table: Table) -> list[str]:
    return [h for role in ("date", "time") if getattr(table.options, role) for h in table.candidates(role)]


def _readings(
    table: Table, headers: list[str], expect_calendar: bool, usual_order: str | None, faults: list[InputError]
) -> Iterator[tuple[Parts, list[str]]]:
    """Each way to read calendar times, best named first. What is wrong with the others goes to `faults`."""
    for header in headers:
        named = header == headers[0] and bool(table.options.time or table.options.date)
        try:
            parts = column_parts(table, header, expect_calendar, usual_order)
            if _covers(parts.day, table, header):
                both_named = table.options.date and table.options.time
                alone = not both_named and (parts.has_clock or (named and table.options.time))
                yield (parts, [header]) if alone else _with_clock(table, parts, [header], headers)
                if named:
                    return
            elif not numbers.holds_numbers(table, header) and not _covers(parts.clock, table, header):
                raise _unreadable(table, header, np.isnat(parts.day))
        except InputError as fault:
            if named:
                raise
            faults.append(fault)
    if split := numbers.from_fields(table):
        yield _with_clock(table, *split, headers)


def _with_clock(table: Table, parts: Parts, used: list[str], headers: list[str]) -> tuple[Parts, list[str]]:
    """The days, joined to the times of day that another column holds, if one does."""
    unread = []
    for header in _partners(table, used, headers):
        clock = numbers.time_of_day(table, header)
        if clock is None or (_covers(clock.day, table, header) and not _pinned(table, clock, parts)):
            continue
        if _covers(clock.clock, table, header):
            day = np.where(np.isnat(clock.clock), np.datetime64("NaT", "us"), parts.day)
            if zones.is_stated(header) and not zones.is_stated(used[0]):
                day = _on_that_clock(
                    table, day, clock.clock, [h for h in headers if h not in (*used, header)]
                )
            return Parts(day, clock.clock, clock.offset, parts.order, clock.local), [*used, header]
        unread.append(header)
    if fields := numbers.clock_from_fields(table):
        day = np.where(np.isnat(fields[0]), np.datetime64("NaT", "us"), parts.day)
        return parts._replace(day=day, clock=fields[0]), used + fields[1]
    if unread:
        raise _unreadable(table, unread[0], np.ones(len(table), bool), "a time of day, such as 14:30")
    return parts, used


def _on_that_clock(table: Table, day: Instants, clock: Durations, others: list[str]) -> Instants:
    """The days as a clock in UTC counts them, if the order of the rows shows them to go with a local one."""
    for other in filter(None, (numbers.time_of_day(table, header) for header in others)):
        bare = np.isnat(other.day).all() and not np.isnat(other.clock[~np.isnat(day)]).any()
        if bare and _out_of_order(day + other.clock) < _out_of_order(day + clock):
            # Local time lies between Hawaii's and New Zealand's.
            ahead = (other.clock - clock + 21 * _HOUR // 2) % (24 * _HOUR) - 21 * _HOUR // 2
            return np.asarray(day + other.clock - ahead - clock)
    return day


def _out_of_order(instants: Instants) -> int:
    """How many steps run against the rest, whether the newest row comes first or last."""
    steps = np.diff(instants) / _HOUR
    return int(min((steps < 0).sum(), (steps > 0).sum()))


def _with_half_day(table: Table, parts: Parts, used: list[str]) -> tuple[Parts, list[str]]:
    if (header := table.column("half_day")) is None or ((hour := np.floor(parts.clock / _HOUR)) > 12).any():
        return parts, used
    shift = dates.microseconds(3600 * (dates.on_24_hours(hour, table.columns[header]) - hour))
    return parts._replace(clock=parts.clock + shift), [*used, header]


def _partners(table: Table, used: list[str], headers: list[str]) -> list[str]:
    """The columns that may hold the time of day for these days."""
    if table.options.time:
        return _named(table)[-1:]
    others = [h for h in headers if h not in used and names.key(h) != "day"]
    numeric = {h for h in others if numbers.holds_numbers(table, h)}
    others = [h for h in others if not (h in numeric and names.key(names.without_remark(h)) in _DURATIONS)]
    others.sort(key=numeric.__contains__)
    return [h for h in others if zones.is_local(h) == zones.is_local(used[0])] or others


def _plain_numbers(table: Table, headers: list[str]) -> Times:
    if not headers:
        return Times(np.full(len(table), "NaT", "M8[us]"), [])
    header = headers[0]
    values = table.numbers(header)
    if not _covers(values, table, header) and cells.has_values(table.columns[header]):
        raise _unreadable(table, header, np.isnan(values))
    table.note("time", [header], f"{header} (plain numbers)")
    return Times(values, [header])


def _pinned(table: Table, clock: Parts, parts: Parts) -> bool:
    """Whether the dates in a column of times are arbitrary, as R and spreadsheets give a bare time of day."""
    days = [np.unique(day[~np.isnat(day)]) for day in (clock.day, parts.day)]
    one_for_many = len(days[0]) == 1 and (abs(days[0] - days[1]) > np.timedelta64(1, "D")).any()
    return bool(one_for_many or (table.options.date and table.options.time))


def column_parts(
    table: Table, header: str, expect_calendar: bool, usual_order: str | None = None, dated: bool = False
) -> Parts:
    """What one column says of day, time of day and zone."""
    column = table.columns[header]
    if numbers.holds_numbers(table, header):
        dated = dated or bool(re.search("date|stamp|gmt|utc|epoch|unix|posix|datum", names.key(header)))
        values = table.numbers(header)
        counted = numbers.from_count(values, dated, expect_calendar)
        is_date = re.search("date(?!time)|datum|fecha", names.key(header))
        if not is_date or (column := numbers.six_digit_dates(column, values, counted)) is None:
            return counted
    stated = re.search(r"(d)d?\W?(m)m?\W?(y)y|(m)m?\W?(d)d?\W?(y)y|(y)y\W?(m)m\W?(d)d", header.lower())
    usual_order = "".join(filter(None, stated.groups())) if stated else usual_order
    try:
        usual_order = usual_order or table.facts.get("date_order")
        return dates.parse(column, table.options.date_order, usual_order)
    except DateOrderError as error:
        if not error.orders:
            problem = "has day and month in another order than other dates. Export the file again."
            raise InputError(table.fault(error.row, header, problem)) from None
        ways = " or ".join(_ORDER_WORDS[order] for order in error.orders)
        remedy = " or ".join(f"--date-order {order}" for order in error.orders)
        problem = f"could be {ways}, and no other date settles it. Say which, with {remedy}."
        raise UnclearDatesError(table.fault(error.row, header, problem)) from None


def _covers(values: NDArray[Any], table: Table, header: str) -> bool:
    """Whether at least half of the column's filled cells gave a value."""
    count = int((~np.isnan(values)).sum())
    column = table.columns[header]
    return count > 0 and (2 * count >= len(table) or 2 * count >= int(cells.filled(column).sum()))


def _unreadable(table: Table, header: str, bad: Flags, what: str = "a date and time") -> InputError:
    row = int((bad & cells.filled(table.columns[header])).argmax())
    problem = (
        f"is not {what}. Write times like 2024-01-31 14:30:00, or name the columns with --time and --date."
    )
    if re.fullmatch(r"\d\d:\d\d[.,]\d|#{3,}", cells.text(table.columns[header][row : row + 1])[0].as_py()):
        problem = (
            "is what a spreadsheet leaves of a timestamp when it saves: the dates are lost. "
            "Export the file again, and give it to truepath without saving it from a spreadsheet."
        )
    return InputError(table.fault(row, header, problem))
