"""A table as its file holds it, whatever the format, and the search for its header and columns."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from truepath import limits
from truepath.arrays import Flags, Floats, Integers
from truepath.errors import InputError
from truepath.reading import cells
from truepath.reading.columns import names
from truepath.reading.options import ReadOptions

# How far down a file its header may stand.
HEADER_SEARCH_ROWS = 200
# The columns that hold the points of a GIS file or GeoDataFrame.
GEOMETRY = ["geometry_x", "geometry_y"]
_MOST_GUESSES = 40
_INSTANT, _CLOCK = re.compile("stamp|datetime"), re.compile("time|hour|clock|heure|hora|zeit|utc|gmt")


class NoFixesError(InputError):
    """The file is not a table of fixes. In a folder or zip, such a file is passed over."""


@dataclass(frozen=True)
class Search:
    """What to look for in a file: the known columns, those that the user named, and perhaps others."""

    options: ReadOptions
    every_column: bool = False
    traits: bool = False  # Also the columns that may be constant for each animal.

    def roles(self, header: str) -> set[str]:
        named = self.options.named_columns
        return {*names.roles(header), *(role for role, name in named.items() if _same(name, header))}

    def wanted(self, headers: Sequence[str], sample: Callable[[int], Iterable[object]]) -> list[int]:
        """The places of the columns worth loading. `sample` gives the first cells of the one at a place."""
        found = [self.roles(header) for header in headers]
        ids = [place for place, roles in enumerate(found) if roles & {"id", "animal", "label", "tag"}]
        # Where no name suggests the animal, any column may hold it.
        unsure = not ids and any(roles & {"lon", "x", "geometry"} for roles in found)
        # Where none promises a time of day, an unknown one may hold it.
        dates_alone = not any(_INSTANT.search(names.key(header)) for header in headers)
        variety = functools.cache(lambda place: len(set(map(str, sample(place)))))

        def worth_loading(place: int, header: str) -> bool:
            if header in headers[:place]:
                return "hemisphere" in found[place]
            clock = dates_alone and _CLOCK.search(names.key(header))
            if found[place] or (unsure and place < _MOST_GUESSES) or clock:
                return True
            # A trait has no more values than there are animals, but for blanks and a line of units.
            return self.traits and variety(place) <= max(map(variety, ids), default=1) + 2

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
    used: set[str] = field(default_factory=set)  # The columns behind those notes.

    def __len__(self) -> int:
        return len(self.lines)

    def naming(self, **columns: Any) -> Table:
        """The table as if the user had named these columns too."""
        return replace(self, options=replace(self.options, **columns))

    def note(self, topic: str, headers: Sequence[str], text: str = "") -> None:
        """Record what these columns were used for. The account shows `text`, or else their names."""
        self.used.update(headers)
        if text or headers:
            self.notes.append(f"{topic}: {text or ', '.join(dict.fromkeys(headers))}")

    def unused(self) -> list[str]:
        """The headers that no note mentions, less those that truepath itself writes."""
        spare = (header for header in dict.fromkeys(self.headers) if header and header not in self.used)
        ours = {"file", "line"} <= set(self.columns)
        return [header for header in spare if not (ours and "own" in names.roles(header))]

    @functools.cached_property
    def facts(self) -> dict[str, str]:
        """What the vendor's format settles."""
        return names.settled_by_format(self.headers)

    def candidates(self, role: str) -> list[str]:
        """The column that the user named for a role, or else those whose names fit it, best first."""
        if (name := self.options.named_columns.get(role)) is None:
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
        """The columns whose names fit a role, best first."""
        return list(self._by_role.get(role, ()))

    @functools.cached_property
    def _by_role(self) -> dict[str, list[str]]:
        ranked = []
        for place, header in enumerate(self.columns):
            key = names.key(header)
            roles = names.roles(self.facts.get(f"column {key}", header))
            ranked += [(rank, len(key), place, header, role) for role, rank in roles.items()]
        found: dict[str, list[str]] = {}
        for *_, header, role in sorted(ranked):
            found.setdefault(role, []).append(header)
        return found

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
        for header in headers if among.any() else ():
            blank[among] |= ~cells.filled(self.columns[header].filter(among))
        return blank

    def numbers(self, header: str) -> Floats:
        column = self.columns[header]
        return cells.numbers(column, "" if cells.is_numeric(column) else self.thousands)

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
