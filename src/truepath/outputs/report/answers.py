"""The parts of an animal's page on its behaviour, trips, stays and areas."""

from typing import Any, NamedTuple

import numpy as np

from truepath.analysis.behaviour import SHARES, STATES
from truepath.arrays import Columns
from truepath.outputs.answers import Actogram
from truepath.outputs.figures import colours
from truepath.outputs.plot_data import PlotData
from truepath.outputs.report.numbers import BLANK, Quantity, duration, number, quantity
from truepath.tracks.clock import HOUR, Stamps

# Rows of each table, over the whole page, and the least for one animal.
_ROWS_IN_ALL, _FEWEST_ROWS, _MOST_ROWS = 3000, 10, 300


class Row(NamedTuple):
    name: str
    cells: list[Quantity]
    times: tuple[float, float] | None = None  # that its button selects, as the scripts count them


class Listing(NamedTuple):
    headings: list[str]
    rows: list[Row]
    total: int  # before any were left out


def answers_on(data: PlotData, animals: int) -> dict[str, Any]:
    """The values of templates/answers.html."""
    budget, actogram, trips, counts, stays, areas, _ = data.answers
    words, found = (
        _Words(data, int(np.clip(_ROWS_IN_ALL // animals, _FEWEST_ROWS, _MOST_ROWS))),
        dict[str, Any](),
    )
    if budget is not None:
        shares = [_amount(budget, name, 0, "%", 0.01) for name in SHARES]
        found["budget"] = list(zip(STATES, colours.STATES, shares, strict=True))
    if actogram is not None:
        found["actogram"] = _drawn(actogram)
    if trips is not None and counts is not None:
        found["trips"] = words.trips(trips)
        found["made"], found["at_home"] = (
            _count(counts, "trips", 0),
            _amount(counts, "share_at_home", 0, "%", 0.01),
        )
        found["home"] = ", ".join(f"{counts[f'home_{name}'][0]:.7g}" for name in data.axes)
        found["radius"], found["reach"] = (words.length(counts[name][0]) for name in ("radius", "reach"))
    if stays is not None:
        found["stays"] = words.stays(stays)
        if len(stays["stay"]):
            found["stay_rule"] = words.length(stays["radius"][0]), duration(stays["least"][0], data.time_unit)
    if areas is not None:
        found["areas"] = words.areas(areas)
    return found


class _Words(NamedTuple):
    data: PlotData
    most: int

    def trips(self, trips: Columns) -> Listing:
        rows = [
            Row(
                f"Trip {trips['trip'][row]}" + " (part)" * (not trips["complete"][row]),
                [
                    _moment(trips, "start", row),
                    self._hours(trips, row),
                    *(self._lengths(trips, name, row) for name in ("farthest", "distance")),
                    _plain(f"{trips['bearing'][row]:.0f}°"),
                    _plain(f"{trips['chance'][row]:.0%}"),
                ],
                _span(trips["start"][row], trips["end"][row]),
            )
            for row in self._longest(trips)
        ]
        return Listing(
            ["Start", "Duration", "Farthest", "Distance", "Bearing", "Chance"], rows, len(trips["trip"])
        )

    def stays(self, stays: Columns) -> Listing:
        rows = [
            Row(
                f"Stay {stays['stay'][row]}",
                [
                    _moment(stays, "arrival", row) if stays["arrival_seen"][row] else _plain("not seen"),
                    _moment(stays, "departure", row) if stays["departure_seen"][row] else _plain("not seen"),
                    self._hours(stays, row),
                    _plain(stays["site"][row], f"visit {stays['visit'][row]} of {stays['visits'][row]}"),
                    _plain(f"{stays['chance'][row]:.0%}"),
                ],
                _span(stays["arrival"][row], stays["departure"][row]),
            )
            for row in self._longest(stays)
        ]
        return Listing(["Arrival", "Departure", "Duration", "Site", "Chance"], rows, len(stays["stay"]))

    def areas(self, areas: Columns) -> Listing:
        rows = [
            Row(
                areas["area"][row],
                [
                    _amount(areas, "share", row, "%", 0.01),
                    self._hours(areas, row),
                    _count(areas, "visits", row),
                    _moment(areas, "first_entry", row) if areas["chance"][row] else _plain(BLANK),
                    _plain(f"{areas['chance'][row]:.0%}"),
                ],
            )
            for row in self._longest(areas)
        ]
        return Listing(
            ["Share", "Time", "Visits", "First entry", "Chance of entry"], rows, len(areas["area"])
        )

    def length(self, length: float) -> str:
        unit, size = self._unit(length)
        return f"{length / size:g} {unit}".strip()

    def _longest(self, table: Columns) -> list[int]:
        return sorted(np.argsort(-table["hours"], kind="stable")[: self.most])

    def _hours(self, table: Columns, row: int) -> Quantity:
        return _amount(table, "hours", row, "h" * (self.data.time_unit == "h"))

    def _lengths(self, table: Columns, name: str, row: int) -> Quantity:
        return _amount(table, name, row, *self._unit(table["farthest"].max()))

    def _unit(self, length: float) -> tuple[str, float]:
        return ("", 1) if self.data.length_unit != "m" else ("km", 1000) if length >= 1000 else ("m", 1)


def _ends(table: Columns, name: str, row: int) -> Any:
    return np.array([table[name + end][row] for end in ("", "_low", "_high")])


def _amount(table: Columns, name: str, row: int, unit: str, size: float = 1.0) -> Quantity:
    value, low, high = _ends(table, name, row) / size
    found = quantity("", value, low, high, unit)
    return found if low < high else found._replace(interval="")


def _count(table: Columns, name: str, row: int) -> Quantity:
    value, low, high = _ends(table, name, row)
    return _plain(f"{round(value, 1):,g}", f"{low:,.0f} to {high:,.0f}" * bool(low < high))


def _plain(value: object, under: str = "") -> Quantity:
    return Quantity("", str(value), under, "")


def _moment(table: Columns, name: str, row: int) -> Quantity:
    """With its interval as how much earlier or later it may be."""
    at, low, high = _ends(table, name, row)
    if at.dtype.kind != "M":
        return _plain(f"{at:g}", f"−{number(at - low, 2)} to +{number(high - at, 2)}")
    early, late = (duration(float(f"{span / HOUR:.2g}")) for span in (at - low, high - at))
    return _plain(np.datetime_as_string(at, "m").replace("T", " "), f"−{early} to +{late}")


def _span(*ends: Stamps) -> tuple[float, float]:
    start, end = (
        float(each.astype("M8[ms]").astype(int) if each.dtype.kind == "M" else each) for each in ends
    )
    return start, end


def _drawn(actogram: Actogram) -> dict[str, Any]:
    """An SVG path for each state, with a stroke for each of its runs."""
    days, states, clock = actogram
    paths = {}
    for state, colour in enumerate(colours.STATES):
        day, slot = np.nonzero(np.diff(np.pad(states == state, [(0, 0), (1, 1)])))
        paths[colour] = "".join(map("M{} {}H{}".format, slot[::2], day[::2], slot[1::2], strict=True))
    return {"paths": paths, "shape": states.shape, "clock": clock, "first": days[0], "last": days[-1]}
