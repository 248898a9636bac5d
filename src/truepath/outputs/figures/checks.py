"""One animal's model checks: each panel shows what was observed against what a right model would give."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from truepath.outputs.figures.colours import INK
from truepath.outputs.figures.fonts import make_legible
from truepath.outputs.figures.picture import Picture
from truepath.outputs.figures.style import BAND, ESTIMATE, FIXES, Role, house_style, legend_below
from truepath.outputs.files import atomic_write

_PANELS = {
    "quantiles": ("Are the residuals normal?", "Normal quantile", "One-step-ahead residual"),
    "autocorrelation": ("Are they independent?", "Lag (fixes)", "Autocorrelation"),
    "steps": ("Do simulated fixes step alike?", "Share of steps that are shorter", "Step length"),
    "turns": ("Do they turn alike?", "Turning angle, left or right (degrees)", "Share of turns"),
    "variogram": (
        "Does it keep to a range? Then the variogram levels off",
        "Time between fixes",
        "Semivariance",
    ),
}
_OBSERVED: Role = FIXES | {"markeredgecolor": INK, "mew": 0.4, "zorder": 4}


@house_style
def checks(table: pd.DataFrame, units: tuple[str, str] = ("m", "h")) -> Figure:
    """From one animal's rows of `fit.checks()`, and its units of length and time."""
    figure = Picture(figsize=(8, 9))
    panels = figure.subplot_mosaic([["quantiles", "autocorrelation"], ["steps", "turns"], ["variogram"] * 2])
    for name, (title, across, up) in _PANELS.items():
        rows, axes = table[table["check"] == name], panels[name]
        if name == "variogram" and units == ("m", "h"):
            rows = rows.assign(
                at=rows["at"] / 24,
                **{key: rows[key] / 1e6 for key in ("observed", "expected", "low", "high")},
            )
            across, up = f"{across} (days)", f"{up} (km²)"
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
    # A model that wanders has a band without limit, which must not flatten the fixes' own curve.
    top = 2.5 * np.asarray(panels["variogram"].lines[0].get_ydata()).max(initial=0.0)
    panels["variogram"].set(xlim=0, ylim=(0, min(top or np.inf, panels["variogram"].get_ylim()[1])))
    make_legible(figure.suptitle(str(table["id"].iloc[0]), x=0.01, ha="left", fontweight="bold"))
    return legend_below(panels["quantiles"])


@house_style
def save_checks(table: pd.DataFrame, path: Path, units: tuple[str, str]) -> None:
    """A PDF with a page for each animal."""
    with atomic_write(path) as scratch, PdfPages(scratch, metadata={"CreationDate": None}) as pages:
        for _, rows in table.groupby("id", sort=False):
            pages.savefig(checks(rows, units))
