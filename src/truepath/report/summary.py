"""A fit in a few lines, for a terminal and for Jupyter. Only the first animals are measured and shown."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from truepath.metrics.movement import measure
from truepath.report.numbers import counted, duration, metrics_of, parameters_of
from truepath.tables.parameters import parameter_table

if TYPE_CHECKING:
    from truepath.api.fitted import Fit

MOST_SHOWN = 10

_MORE = "Ranges are 95% intervals. See .animals, .parameters, .predict(), .plot() and .report(path)."


def movement_table(animals: Iterable[Mapping[Any, Any]], length: str, time: str) -> pd.DataFrame:
    """From fitted animals' rows of the table of animals."""
    table, rows = pd.DataFrame(list(animals)), []
    for animal, metrics in zip(table.to_dict("records"), metrics_of(table, length, time), strict=True):
        shown = {name: str(metrics[name]) for name in ("distance", "speed")}
        rows.append({"animal": _printable(animal["id"]), "fixes": f"{animal['fixes']:,}", **shown})
    return pd.DataFrame(rows)


def by_message(animals: list[dict[Any, Any]]) -> list[list[dict[Any, Any]]]:
    """The animals that share a message, those that were not fitted first."""
    alike: dict[tuple[bool, str], list[dict[Any, Any]]] = {}
    for animal in animals:
        if animal["message"]:
            alike.setdefault((animal["status"] == "ok", animal["message"]), []).append(animal)
    return [alike[key] for key in sorted(alike, key=lambda key: key[0])]


def aligned(table: pd.DataFrame) -> list[str]:
    """Lines of text, with each column set to the left."""
    lines = [list(table.columns), *table.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return ["  " + "  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]


class Summary:
    def __init__(self, fit: "Fit") -> None:
        fits = list(fit.tracks.values())
        track, shown = fits[0].track, [each for each in fit.outcomes if each.fit][:MOST_SHOWN]
        rows = [each.summary(measure(fit.tracks[each.id], fit.scales)) for each in shown]
        self.title = (
            f"Fitted {len(fits):,} of {counted(len(fit.outcomes), 'animal')} with the {fits[0].model_name} "
            f"model.{f' The first {len(shown)} are shown.' * (len(fits) > len(shown))} "
            f"Distance is in steps of {duration(rows[0]['resolution'], track.clock.unit)}."
        )
        self.tables = [movement_table(rows, track.length_unit, track.clock.unit)]
        if len(fits) == 1:
            estimates = pd.DataFrame(parameters_of(parameter_table(fits))).drop(columns="raw")
            self.tables.append(estimates.set_axis(["parameter", "estimate", "interval", "unit"], axis=1))
        rows += [each.summary() for each in fit.outcomes if not each.fit][:MOST_SHOWN]
        self.notes = [
            f"{', '.join(_printable(row['id']) for row in alike)}: {alike[0]['message']}"
            for alike in by_message(rows)
        ]

    def text(self) -> str:
        tables = (line for table in self.tables for line in (*aligned(table), ""))
        return "\n".join([self.title, "", *tables, *self.notes, _MORE])

    def html(self) -> str:
        # The class keeps Jupyter from taking a $ in an id for the start of a formula.
        tables = (table.to_html(index=False, border=0) for table in self.tables)
        title, *after = (f"<p>{escape(line)}</p>" for line in (self.title, *self.notes, _MORE))
        return "".join(['<div class="tex2jax_ignore mathjax_ignore">', title, *tables, *after, "</div>"])


def _printable(name: str) -> str:
    return name if name.isprintable() else repr(name)
