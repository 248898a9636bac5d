"""Figures of a study's summary. A panel shows one statistic of some quantities.

With no setting named, each cell is a row of dots. A setting named `x` is drawn along an axis, and with `y`
too the panels are heat maps. Settings that are left over get a row of panels for each of their values.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from truepath.errors import InputError
from truepath.outputs.figures.colours import FOREST, GOLD, INK, PAPER, RED, SAGE
from truepath.outputs.figures.style import TRUTH, house_style

type Panel = Mapping[str, Any]

OVERVIEW: list[Panel] = [
    {"statistic": "failed", "of": ["fit"], "title": "Failed fits"},
    {"statistic": "rmse", "of": ["position", "position_linear"], "title": "Position error (RMSE)"},
    {"statistic": "relative_bias", "of": ["sigma", "tau", "length_smoothed"]},
    {"statistic": "coverage", "of": ["sigma", "tau", "position"]},
]
WORDS = {"beta": "β", "gamma": "γ", "sigma": "σ", "tau": "τ", "position_linear": "straight lines"}
MOST_PANELS = 100


@house_style
def plot(
    summary: pd.DataFrame,
    panels: Sequence[Panel] | None = None,
    x: str | None = None,
    y: str | None = None,
    titles: Mapping[str, str] | None = None,
) -> Figure:
    """With no `panels`, an overview. `titles` rewords the name of any setting, case or quantity."""
    labels = list(summary.columns[: list(summary.columns).index("cell")])
    if unknown := [name for name in (x, y) if name and name not in labels]:
        raise InputError(
            f"The study does not vary {unknown[0]}. It varies: {', '.join(labels) or 'nothing'}."
        )
    shown = _with_results(summary, panels, one_quantity=bool(y))
    words = WORDS | dict(titles or {})
    along = [name for name in (x, y) if name] or labels
    summary = summary.assign(
        place=_described(summary, along, words),
        group=_described(summary, [name for name in labels if name not in along], words),
        name=[words.get(quantity, quantity.replace("_", " ")) for quantity in summary["quantity"]],
    )
    places, groups = list(summary["place"].unique()), list(summary["group"].unique())
    if len(groups) * len(shown) > MOST_PANELS:
        raise InputError(f"The figure would have over {MOST_PANELS} panels. Leave out x and y, or vary less.")
    dotted = not y and not (x and pd.api.types.is_numeric_dtype(summary[x]))
    height = min(1.2 + 0.36 * len(places), 200 / len(groups)) if dotted else 3.5
    figure = Figure(figsize=(1.5 * dotted + 3.7 * len(shown), 0.3 + height * len(groups)))
    grid = figure.subplots(len(groups), len(shown), squeeze=False, sharey=dotted)
    for row, group in zip(grid, groups, strict=True):
        for axes, panel in zip(row, shown, strict=True):
            rows = _select(summary[summary["group"] == group], panel)
            axes.set_title(f"{_title(panel)}\n{group}".strip())
            if dotted:
                dots(axes, rows, panel["statistic"], panel["of"], places)
            elif x and y:
                heat_map(axes, rows, panel["statistic"], x, y)
            elif x:
                lines(axes, rows, panel["statistic"], panel["of"], x)
            if x and not dotted:
                axes.set(xlabel=words.get(x, x), ylabel=y and words.get(y, y))
    return figure


def _with_results(summary: pd.DataFrame, panels: Sequence[Panel] | None, one_quantity: bool) -> list[Panel]:
    """The panels to draw. The overview leaves out what a study lacks, but what a user names must be there."""
    for panel in panels or []:
        known = summary.loc[summary["statistic"] == panel["statistic"], "quantity"].unique()
        if missing := [quantity for quantity in panel["of"] if quantity not in known]:
            raise InputError(
                f"The study has no {panel['statistic']} of {missing[0]} to plot. "
                f"It has that of: {', '.join(known) or 'nothing'}."
            )
    wanted = panels or OVERVIEW
    if one_quantity:
        wanted = [{**panel, "of": [quantity]} for panel in wanted for quantity in panel["of"]]
    return [panel for panel in wanted if len(_select(summary, panel))]


def _select(summary: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    return summary[summary["statistic"].isin([panel["statistic"]]) & summary["quantity"].isin(panel["of"])]


def _title(panel: Panel) -> str:
    plain = panel["statistic"].replace("_", " ").capitalize().replace("Rmse", "rmse").replace("rmse", "RMSE")
    return str(panel.get("title", f"{plain}: {panel['of'][0]}" if len(panel["of"]) == 1 else plain))


def _described(summary: pd.DataFrame, names: Sequence[str], words: Mapping[str, str]) -> list[str]:
    """Each row's settings in a few words. A number needs its setting's name; a word does not."""

    def describe(name: str, value: Any) -> str:
        if pd.isna(value):
            return f"no {words.get(name, name)}"
        return words.get(value, value) if isinstance(value, str) else f"{words.get(name, name)} {value:g}"

    return [", ".join(describe(name, row[name]) for name in names) for row in summary.to_dict("records")]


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
