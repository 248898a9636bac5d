"""A table as its file holds it, whatever the format, and the search for its header and columns."""

import functools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from truepath import limits
from truepath.arrays import Flags, Floats, Integers
from truepath.errors import InputError
from truepath.reading import cells, names
from truepath.reading.options import ReadOptions

# How far down a file its header may stand.
HEADER_SEARCH_ROWS = 200
_MOST_GUESSES = 40
_INSTANT, _CLOCK = re.compile("stamp|datetime"), re.compile("time|hour|clock|heure|hora|zeit|utc|gmt")


class NoFixesError(InputError):
    """The file is not a table of fixes. In a folder or zip, such a file is passed over."""


@dataclass(frozen=True)
class Search:
    """What to look for in a file: the known columns, those that the user named, or all of them."""

    options: ReadOptions
    every_column: bool = False

    def roles(self, header: str) -> set[str]:
        return {*names.roles(header), *(role for role, name in self._named.items() if _same(name, header))}

    @functools.cached_property
    def _named(self) -> dict[str, str]:
        return self.options.named_columns()

    def wanted(self, headers: Sequence[str]) -> list[int]:
        """The places of the columns worth loading."""
        found = [self.roles(header) for header in headers]
        filled = set().union(*found)
        # Where no name suggests the animal, any column may hold it.
        unsure = filled & {"lon", "x", "geometry"} and not filled & {"id", "animal", "label", "tag"}
        # Where none promises a time of day, an unknown one may hold it.
        dates_alone = not any(_INSTANT.search(names.key(header)) for header in headers)

        def worth_loading(place: int, header: str) -> bool:
            if header in headers[:place]:
                return "hemisphere" in found[place]
            clock = dates_alone and _CLOCK.search(names.key(header))
            return bool(found[place] or (unsure and place < _MOST_GUESSES) or clock)

        return [
            place for place, header in enumerate(headers) if self.every_column or worth_loading(place, header)
        ]

    def merit(self, row: Sequence[str]) -> tuple[bool, int]:
        """How much a row looks like the header: whether it names a position, and how many roles it fills."""
        found = [roles for cell in set(row) if (roles := self.roles(cell))]
        filled = set().union(*found)
        return {"lon", "lat"} <= filled or {"x", "y"} <= filled, min(len(found), len(filled))


@dataclass(frozen=True)
class Table:
    """The wanted columns of one file, sheet or DataFrame, with the line on which each row stands."""

    name: str
    headers: list[str]
    columns: dict[str, pa.Array]
    lines: Integers
    options: ReadOptions
    line_word: str = "line"
    sheet: str = ""
    in_memory: bool = False
    preamble: Sequence[Sequence[str]] = ()
    overlong: bool = False  # Some rows have more cells than the header.
    crs: Any = None
    notes: list[str] = field(default_factory=list)  # What was understood, for the account.

    def __len__(self) -> int:
        return len(self.lines)

    def naming(self, **columns: Any) -> "Table":
        """The table as if the user had named these columns too."""
        return replace(self, options=replace(self.options, **columns))

    def candidates(self, role: str) -> list[str]:
        """The column that the user named for a role, or else those whose names fit it, best first."""
        if (name := self.options.named_columns().get(role)) is None:
            return self.recognised(role)
        found = [name] if name in self.columns else [h for h in self.columns if _same(name, h)]
        if not found:
            # Without its time or position, a file in a folder is not one of those that the user means.
            vital = role in ("time", "date", "lon", "lat", "x", "y")
            raise (NoFixesError if vital else InputError)(
                f"{self.name} has no column {name!r} for --{role.replace('_', '-')}. {self.listing()}"
            )
        return found[:1]

    def recognised(self, role: str) -> list[str]:
        fitting = [header for header in self.columns if role in names.roles(header)]
        return sorted(fitting, key=lambda header: (names.roles(header)[role], len(names.key(header))))

    def unknown(self) -> list[str]:
        """The headers that mean nothing to truepath."""
        search = Search(self.options)
        return [header for header in self.headers if not search.roles(header)]

    def column(self, role: str) -> str | None:
        """The best column for a role that is not empty."""
        return next((h for h in self.candidates(role) if cells.has_values(self.columns[h])), None)

    def blank(self, headers: list[str], among: Flags) -> Flags:
        """Which of the rows marked by `among` lack a value in any of these columns."""
        blank = among & (not headers)
        for header in headers:
            blank[among] |= ~cells.filled(self.columns[header].filter(among))
        return blank

    def numbers(self, header: str) -> Floats:
        return cells.numbers(self.columns[header], thousands=self.thousands)

    @functools.cached_property
    def thousands(self) -> str:
        degrees = [self.columns[header] for role in ("lon", "lat") for header in self.recognised(role)]
        return cells.thousands_mark(degrees, list(self.columns.values()))

    def listing(self) -> str:
        shown = [repr(header[:40]) for header in self.headers if header]
        return f"Its columns are {', '.join(shown[:40]) or 'unnamed'}{', ...' if len(shown) > 40 else ''}."

    def where(self, row: int) -> str:
        return f"{self.name}, {self.line_word} {self.lines[row]}"

    def fault(self, row: int, header: str, problem: str) -> str:
        """A message that names the file, line, column and value."""
        value = cells.text(self.columns[header][row : row + 1])[0].as_py() or ""
        return f"{self.where(row)}: {value[:60]!r} in column {header!r} {problem}"


def by_header(
    headers: Sequence[str], places: Iterable[int], columns: Iterable[pa.Array]
) -> dict[str, pa.Array]:
    """Columns under their headers. A repeated header gets a number, so that no column is lost."""
    named: dict[str, pa.Array] = {}
    for place, column in zip(places, columns, strict=True):
        named[f"{headers[place]}.{place}" if headers[place] in named else headers[place]] = column
    return named


def check_rows(count: int, name: str) -> None:
    if count > limits.MAX_INPUT_ROWS:
        raise InputError(
            f"{name} brings the input to {count:,} rows, and the limit is {limits.MAX_INPUT_ROWS:,}. "
            "Split the study by animal, and run each part."
        )


def _same(name: str, header: str) -> bool:
    return name == header or names.key(name) == names.key(header) != ""
