"""A run in a few lines: what the command prints, and how a `Fit` shows itself in Python and in Jupyter."""

from collections.abc import Iterator
from html import escape

import pandas as pd

from truepath.outputs.report.numbers import counted, duration, parameters_of
from truepath.outputs.report.summary import MOST_SHOWN, aligned, by_message, movement_table
from truepath.outputs.tables import left_out
from truepath.run.results import Results
from truepath.wording import some_of

_MOST_LISTED, _MOST_NAMED = 10, 3
_CURVED = " Curved speed adds the bends that the fixes imply, but no quicker zigzags."
_MORE = "Brackets hold 95% intervals. See .animals, .parameters, .predict(), .plot() and .report(path)."


def account(results: Results) -> str:
    animals = results.table("animals")
    lines = [_headline(results)]
    if len(shown := _measured(animals)):
        more = len(results.ids) - len(shown)
        lines += aligned(_movement(results, shown))
        lines.append(f"  {_steps(results, shown)}")
        lines.append(
            f"  Brackets hold 95% intervals.{f' animals.csv has {more:,} more animals.' * bool(more)}"
        )
    messages = list(_messages(animals))
    lines += [f"  {message}" for message in messages[:_MOST_LISTED]]
    if len(messages) > _MOST_LISTED:
        lines.append(f"  animals.csv has {len(messages) - _MOST_LISTED:,} more messages.")
    for reason, count in left_out(results).items():
        lines.append(f"Left out of the fit: {counted(count, 'fix', 'fixes')} ({reason}).")
    if results.asked:
        if zone := results.plan.reading_options.get("time_zone"):
            lines.append(f"Times asked for that state no zone were taken as {zone}, like those of the fixes.")
        for reason, ids in results.asked.unanswered(animals).items():
            whose = some_of(list(ids.unique()), _MOST_NAMED)
            lines.append(f"No position for {len(ids):,} of the times asked for: {reason} ({whose}).")
    return "\n".join(lines + results.whole.messages)


class Summary:
    """Only the first animals are measured and shown."""

    def __init__(self, results: Results) -> None:
        unfitted = [name for name, each in results.results.items() if each.status != "ok"]
        first = results.asking(only=results.ids[:MOST_SHOWN] + unfitted)
        animals = first.table("animals")
        self.title, self.tables = _headline(results), []
        if len(shown := _measured(animals)):
            self.title += f" The first {len(shown)} are shown." * (len(results.ids) > len(shown))
            self.title += f" {_steps(first, shown)}"
            self.tables.append(_movement(first, shown))
        if len(results.ids) == 1:
            estimates = pd.DataFrame(parameters_of(first.table("parameters"))[results.ids[0]]).drop(
                columns="raw"
            )
            self.tables.append(estimates.set_axis(["parameter", "estimate", "interval", "unit"], axis=1))
        self.notes = list(_messages(animals))[: 2 * MOST_SHOWN]

    def text(self) -> str:
        tables = (line for table in self.tables for line in (*aligned(table), ""))
        return "\n".join([self.title, "", *tables, *self.notes, _MORE])

    def html(self) -> str:
        # The class keeps Jupyter from taking a $ in an id for the start of a formula.
        tables = (table.to_html(index=False, border=0) for table in self.tables)
        title, *after = (f"<p>{escape(line)}</p>" for line in (self.title, *self.notes, _MORE))
        return "".join(['<div class="tex2jax_ignore mathjax_ignore">', title, *tables, *after, "</div>"])


def _headline(results: Results) -> str:
    everyone = counted(len(results.outcomes), "animal")
    return f"Fitted {len(results.ids):,} of {everyone} with the {results.settings.model} model."


def _steps(results: Results, shown: pd.DataFrame) -> str:
    step = duration(shown["resolution"].iloc[0], results.results[results.ids[0]].time_unit)
    curves = _CURVED * bool(shown["curved_speed"].notna().any())
    return f"Distance and speed are in straight steps of {step}.{curves}"


def _measured(animals: pd.DataFrame) -> pd.DataFrame:
    return animals.dropna(subset="resolution")[:MOST_SHOWN] if "resolution" in animals else animals[:0]


def _movement(results: Results, shown: pd.DataFrame) -> pd.DataFrame:
    first = results.results[results.ids[0]]
    return movement_table(shown.to_dict("records"), first.length_unit, first.time_unit)


def _messages(animals: pd.DataFrame) -> Iterator[str]:
    for alike in by_message(animals.to_dict("records")):
        whose, status = some_of([row["id"] for row in alike], _MOST_NAMED), alike[0]["status"]
        yield f"{whose}{'' if status == 'ok' else f' ({status})'}: {alike[0]['message']}"
