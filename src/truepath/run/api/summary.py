"""How a fit shows itself, in a terminal and in Jupyter. Only the first animals are measured and shown."""

from html import escape

import pandas as pd

from truepath.outputs.report.numbers import counted, duration, parameters_of
from truepath.outputs.report.summary import MOST_SHOWN, aligned, by_message, movement_table
from truepath.outputs.tables import parameter_table
from truepath.run.api.fitted import Fit
from truepath.wording import printable

_MORE = "Ranges are 95% intervals. See .animals, .parameters, .predict(), .plot() and .report(path)."


class Summary:
    def __init__(self, fit: Fit) -> None:
        fits = list(fit.tracks.values())
        track, shown = fits[0].track, [each for each in fit.outcomes if each.fit][:MOST_SHOWN]
        rows = [each.summary(fit.movement(each.id)) for each in shown]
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
            f"{', '.join(printable(row['id']) for row in alike)}: {alike[0]['message']}"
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
