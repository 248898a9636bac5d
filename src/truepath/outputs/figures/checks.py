"""One animal's model checks: each panel shows what was observed against what a right model would give."""

from pathlib import Path

import pandas as pd
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from truepath.outputs.figures.colours import INK
from truepath.outputs.figures.fonts import make_legible
from truepath.outputs.figures.picture import Picture
from truepath.outputs.figures.style import BAND, ESTIMATE, FIXES, house_style, legend_below
from truepath.outputs.files import atomic_write

_PANELS = {
    "quantiles": ("Are the residuals normal?", "Normal quantile", "One-step-ahead residual"),
    "autocorrelation": ("Are they independent?", "Lag (fixes)", "Autocorrelation"),
    "steps": ("Do simulated fixes step alike?", "Share of steps that are shorter", "Step length"),
    "turns": ("Do they turn alike?", "Turning angle, left or right (degrees)", "Share of turns"),
}
_OBSERVED = FIXES | {"markeredgecolor": INK, "mew": 0.4, "zorder": 4}


@house_style
def checks(table: pd.DataFrame) -> Figure:
    """From one animal's rows of `fit.checks()`."""
    figure = Picture(figsize=(8, 6.4))
    panels = dict(zip(_PANELS, figure.subplots(2, 2).ravel(), strict=True))
    for name, (title, across, up) in _PANELS.items():
        rows, axes = table[table["check"] == name], panels[name]
        axes.plot(rows["at"], rows["observed"], label="Observed", **_OBSERVED)
        axes.plot(rows["at"], rows["expected"], label="Expected if the model is right", **ESTIMATE)
        axes.fill_between(rows["at"], rows["low"], rows["high"], label="95% range at each point", **BAND)
        axes.set(title=title, xlabel=across, ylabel=up)
        if name == "steps" and (rows[["observed", "low"]] > 0).all(axis=None):
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter("{x:,g}")
            axes.yaxis.set_minor_formatter("")
    panels["autocorrelation"].xaxis.set_major_locator(MaxNLocator(integer=True))
    panels["steps"].xaxis.set_major_formatter(PercentFormatter(1))
    panels["turns"].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    panels["turns"].set(xticks=range(0, 181, 45), ylim=0)
    make_legible(figure.suptitle(str(table["id"].iloc[0]), x=0.01, ha="left", fontweight="bold"))
    return legend_below(panels["quantiles"])


@house_style
def save_checks(table: pd.DataFrame, path: Path) -> None:
    """A PDF with a page for each animal."""
    with atomic_write(path) as scratch, PdfPages(scratch, metadata={"CreationDate": None}) as pages:
        for _, rows in table.groupby("id", sort=False):
            pages.savefig(checks(rows))
