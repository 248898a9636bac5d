"""The three ways to draw one statistic. Bars reach 1.96 Monte Carlo standard errors either way."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from truepath.outputs.figures.colours import FOREST, GOLD, INK, PAPER, RED, SAGE
from truepath.outputs.figures.style import TRUTH

IDEAL = {"coverage": 0.95, "bias": 0, "relative_bias": 0, "ratio_to_linear": 1}
SHARES = ("coverage", "relative_bias", "relative_rmse", "failed", "boundary", "separated")
# Quantities made from the fixes, the draws or straight lines keep those things' colours.
COLOURS = {"fixes": GOLD, "smoothed": FOREST, "draws": SAGE, "linear": RED}


def dots(
    axes: Axes, rows: pd.DataFrame, statistic: str, quantities: Sequence[str], places: list[str]
) -> None:
    for index, own, look in _series(rows, quantities):
        heights = own["place"].map(places.index) + 0.7 * ((index + 0.5) / len(quantities) - 0.5)
        look["linestyle"] = "none"
        axes.errorbar(own["value"], heights, xerr=1.96 * own["standard_error"], **look)
    axes.set_yticks(range(len(places)), places)
    axes.set_yticks(np.arange(len(places)) + 0.5, minor=True)
    axes.set_ylim(len(places) - 0.5, -0.5)
    axes.grid(False, axis="y")
    axes.grid(True, axis="y", which="minor")
    if statistic in IDEAL:
        axes.axvline(IDEAL[statistic], **TRUTH)
    _finish(axes, axes.xaxis, statistic, quantities, inches_below=0.2)


def lines(axes: Axes, rows: pd.DataFrame, statistic: str, quantities: Sequence[str], x: str) -> None:
    for _, own, look in _series(rows.sort_values(x), quantities):
        axes.errorbar(own[x], own["value"], 1.96 * own["standard_error"], **look)
    if statistic in IDEAL:
        axes.axhline(IDEAL[statistic], **TRUTH)
    _finish(axes, axes.yaxis, statistic, quantities, inches_below=0.4)


def heat_map(axes: Axes, rows: pd.DataFrame, statistic: str, x: str, y: str) -> None:
    table = rows.pivot(index=y, columns=x, values="value")
    if table.empty:
        return
    sizes = table.abs().to_numpy()
    top = 1.0 if statistic in SHARES else np.nanmax(sizes)
    colours = LinearSegmentedColormap.from_list("house", [PAPER, SAGE, FOREST])
    axes.imshow(sizes, colours, vmin=0, vmax=top, origin="lower", aspect="auto")
    for (row, column), value in np.ndenumerate(table.to_numpy()):
        text = "" if np.isnan(value) else f"{value:.0%}" if statistic in SHARES else f"{value:.3g}"
        colour = PAPER if abs(value) > 0.7 * top else INK
        axes.text(column, row, text, ha="center", va="center", size=8.5, color=colour)
    for axis, values in ((axes.xaxis, table.columns), (axes.yaxis, table.index)):
        axis.set_ticks(range(len(values)), [f"{v:g}" if isinstance(v, float) else str(v) for v in values])
    axes.grid(False)


def _series(
    rows: pd.DataFrame, quantities: Sequence[str]
) -> Iterator[tuple[int, pd.DataFrame, dict[str, Any]]]:
    looks = zip(cycle([FOREST, INK, SAGE]), cycle("osD^v"), cycle(["-", "--", "-."]))
    for index, (quantity, (colour, marker, dashes)) in enumerate(zip(quantities, looks, strict=False)):
        if len(own := rows[rows["quantity"] == quantity]):
            colour = COLOURS.get(quantity.rpartition("_")[2], colour)
            look = {"color": colour, "marker": marker, "linestyle": dashes, "label": own["name"].iloc[0]}
            yield index, own, look | {"markersize": 4.5, "elinewidth": 1, "zorder": 5}


def _finish(axes: Axes, values: Axis, statistic: str, quantities: Sequence[str], inches_below: float) -> None:
    values.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    if statistic in SHARES:
        values.set_major_formatter(lambda share, _: f"{round(100 * share, 6) + 0:g}%".replace("-", "−"))
    if len(quantities) > 1 and axes.containers:
        anchor = axes.transAxes + ScaledTranslation(0, -inches_below, axes.figure.dpi_scale_trans)
        # Long names go one above another.
        columns = 3 if sum(map(len, axes.get_legend_handles_labels()[1])) < 30 else 1
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=anchor, ncols=columns)
