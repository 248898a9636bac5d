"""Figures of a study's summary: cells as dots, a setting along an axis, or two settings as a heat map.

A panel shows one statistic of some quantities. Bars reach 1.96 Monte Carlo standard errors either way.
"""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from matplotlib.transforms import ScaledTranslation

from truepath.errors import InputError
from truepath.figures.style import FOREST, GOLD, INK, PAPER, RED, SAGE, TRUTH, house_style

Panel = Mapping[str, Any]

OVERVIEW: list[Panel] = [
    {"statistic": "failed", "of": ["fit"]},
    {"statistic": "rmse", "of": ["position", "position_linear"]},
    {"statistic": "relative_bias", "of": ["sigma", "tau", "length_smoothed"]},
    {"statistic": "coverage", "of": ["sigma", "tau", "position"]},
]
IDEAL = {"coverage": 0.95, "bias": 0, "relative_bias": 0, "ratio_to_linear": 1}
SHARES = ("coverage", "relative_bias", "relative_rmse", "failed", "boundary", "separated")
# Quantities made from the fixes, the draws or straight lines keep those things' colours.
COLOURS = {"fixes": GOLD, "smoothed": FOREST, "draws": SAGE, "linear": RED}


@house_style
def plot(
    summary: pd.DataFrame,
    panels: Sequence[Panel] | None = None,
    x: str | None = None,
    y: str | None = None,
    titles: Mapping[str, str] | None = None,
) -> Figure:
    """With no `panels`, an overview. `x` and `y` name settings that vary, and `titles` rewords any name."""
    labels = list(summary.columns[: list(summary.columns).index("cell")])
    if unknown := [name for name in (x, y) if name and name not in labels]:
        raise InputError(
            f"The study does not vary {unknown[0]}. It varies: {', '.join(labels) or 'nothing'}."
        )
    if y:
        panels = [{**panel, "of": [quantity]} for panel in panels or OVERVIEW for quantity in panel["of"]]
    shown = [panel for panel in panels or OVERVIEW if len(_select(summary, panel))]
    if not shown:
        raise InputError("The study has none of the figure's statistics. Its summary.csv shows those it has.")
    words = dict(titles or {})
    others = [name for name in labels if name not in (x, y)]
    summary = summary.assign(group=[_describe(row, others, words) for row in summary.to_dict("records")])
    groups = list(summary["group"].unique())
    size = (3.9 * len(shown), 3.7 * len(groups)) if x else (2 + 3.1 * len(shown), 2 + 0.36 * len(groups))
    grid = Figure(figsize=size).subplots(len(groups) if x else 1, len(shown), squeeze=False, sharey=not x)
    for row, group in zip(grid, groups, strict=False):
        for axes, panel in zip(row, shown, strict=True):
            rows = _select(summary[summary["group"] == group] if x else summary, panel)
            title = (
                f"{panel['statistic']} of {panel['of'][0]}" if len(panel["of"]) == 1 else panel["statistic"]
            )
            title = panel.get("title", title.replace("_", " ").capitalize().replace("mse", "MSE"))
            axes.set_title(f"{title}\n{group}" if x and others else title)
            if x and y:
                _heat_map(axes, rows, panel["statistic"] in SHARES, x, y)
            else:
                _series(axes, rows, panel, x, groups, words)
            axes.set(xlabel=words.get(x or "", x), ylabel=words.get(y or "", y))
    figure: Figure = grid[0, 0].figure
    return figure


def _select(summary: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    return summary[summary["statistic"].isin([panel["statistic"]]) & summary["quantity"].isin(panel["of"])]


def _describe(row: Mapping[Any, Any], names: Sequence[str], words: Mapping[str, str]) -> str:
    """A cell in a few words. A number needs its setting's name, while a word speaks for itself."""
    parts = [
        words.get(value, value) if isinstance(value, str) else f"{words.get(name, name)} {value:g}"
        for name in names
        if not pd.isna(value := row[name])
    ]
    return ", ".join(parts)


def _series(
    axes: Axes, rows: pd.DataFrame, panel: Panel, x: str | None, groups: list[str], words: Mapping[str, str]
) -> None:
    looks = zip(cycle([FOREST, INK, SAGE]), cycle("osD^v"), cycle(["-", "--", "-."]))
    for index, (quantity, (colour, marker, dashes)) in enumerate(zip(panel["of"], looks, strict=False)):
        own = rows[rows["quantity"] == quantity]
        look: dict[str, Any] = {"marker": marker, "markersize": 4.5, "elinewidth": 1}
        look |= {"color": COLOURS.get(quantity.rpartition("_")[2], colour)}
        look |= {"label": words.get(quantity, quantity.replace("_", " "))}
        if x and len(own):
            own = own.sort_values(x)
            axes.errorbar(own[x], own["value"], 1.96 * own["standard_error"], linestyle=dashes, **look)
        elif len(own):
            places = own["group"].map(groups.index) + 0.7 * ((index + 0.5) / len(panel["of"]) - 0.5)
            axes.errorbar(own["value"], places, xerr=1.96 * own["standard_error"], linestyle="none", **look)
    if not x:
        axes.set_yticks(range(len(groups)), groups)
        axes.set_ylim(len(groups) - 0.5, -0.5)
        axes.set_yticks(np.arange(len(groups)) + 0.5, minor=True)
        axes.grid(False, axis="y")
        axes.grid(True, axis="y", which="minor")
    if panel["statistic"] in IDEAL:
        (axes.axhline if x else axes.axvline)(IDEAL[panel["statistic"]], **TRUTH | {"zorder": 1})
    if panel["statistic"] in SHARES:
        (axes.yaxis if x else axes.xaxis).set_major_formatter(PercentFormatter(1))
    if len(panel["of"]) > 1 and len(rows):
        below = (-3.4 if x else -2.2) * 9.5 / 72
        anchor = axes.transAxes + ScaledTranslation(0, below, axes.figure.dpi_scale_trans)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=anchor, ncols=2)


def _heat_map(axes: Axes, rows: pd.DataFrame, share: bool, x: str, y: str) -> None:
    table = rows.pivot_table("value", y, x)
    if table.empty:
        return
    top = 1.0 if share else float(table.max().max())
    colours = LinearSegmentedColormap.from_list("house", [PAPER, SAGE, FOREST])
    axes.imshow(table, colours, vmin=0, vmax=top, origin="lower", aspect="auto")
    for (row, column), value in np.ndenumerate(table.to_numpy()):
        text = f"{value:.0%}" if share else f"{value:.3g}"
        axes.text(
            column, row, text, ha="center", va="center", size=8.5, color=PAPER if value > 0.7 * top else INK
        )
    for axis, values in ((axes.xaxis, table.columns), (axes.yaxis, table.index)):
        axis.set_ticks(range(len(values)), [f"{v:g}" if isinstance(v, float) else str(v) for v in values])
    axes.grid(False)
