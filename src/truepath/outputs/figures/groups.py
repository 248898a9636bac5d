"""Each group's mean and its interval, beside the animals that it stands for. A panel for each quantity."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from truepath.analysis.groups import Groups
from truepath.errors import InputError
from truepath.outputs.figures.colours import FOREST, GOLD
from truepath.outputs.figures.fonts import make_legible, name_rows
from truepath.outputs.figures.picture import Picture
from truepath.outputs.figures.style import house_style, legend_below
from truepath.outputs.groups import chief_quantities, handy_unit, title_of
from truepath.wording import some_of

_ACROSS = 2


@house_style
def groups(found: Groups, quantities: Sequence[str] | None = None) -> Figure:
    known = list(found.means["quantity"].unique())
    chosen = list(quantities or chief_quantities(known))
    if unknown := [name for name in chosen if name not in known]:
        raise InputError(f"There is no quantity {unknown[0]!r}. Choose from {some_of(known, 30)}.")
    names = sorted(found.means["group"].unique())
    across = min(max(len(chosen), 1), _ACROSS)
    down = max(-(-len(chosen) // across), 1)
    figure = Picture(figsize=(7, 0.4 + down * (0.9 + min(0.42, 4 / max(len(names), 1) + 0.14) * len(names))))
    gaps = {"wspace": 0.06, "hspace": 0.06}
    panels = figure.subplots(down, across, sharey=True, squeeze=False, gridspec_kw=gaps).ravel()
    for axes, quantity in zip(panels, chosen, strict=False):
        _panel(axes, found, quantity, names)
    for axes in panels[::across]:
        name_rows(axes, [name[:24] for name in names])
    for axes in panels[len(chosen) :]:
        axes.remove()
    return legend_below(panels[0]) if chosen else figure


def _panel(axes: Axes, found: Groups, quantity: str, names: list[str]) -> None:
    means, members = (table[table["quantity"] == quantity] for table in (found.means, found.members))
    size, unit = handy_unit(means, found.time_unit)
    level = {name: row for row, name in enumerate(names)}
    members = members.sort_values("estimate")
    each = members.groupby("group")["estimate"]
    rows = members["group"].map(level) + 0.04 + 0.36 * (each.cumcount() + 0.5) / each.transform("size")
    axes.plot(members["estimate"] / size, rows, "o", color=GOLD, ms=3, mew=0, label="Animal")
    middles = means["group"].map(level) - 0.15
    axes.plot(means["estimate"] / size, middles, "D", color=FOREST, ms=5, zorder=3, label="Mean of the group")
    # A very wide interval runs off the panel, and does not squeeze the rest.
    most = max(members["estimate"].max(), means["estimate"].max()) / size
    axes.hlines(
        rows, members["low"] / size, (members["high"] / size).clip(upper=3 * most), color=GOLD, lw=0.7
    )
    axes.hlines(
        middles, means["low"] / size, means["high"] / size, color=FOREST, lw=1.7, label="95% interval"
    )
    left, right = axes.get_xlim()
    if members["low"].min() >= 0 and most > 0:
        axes.set_xlim(max(left, 0), min(right, 2.5 * most))
    axes.set(ylim=(len(names) - 0.45, -0.55), xlabel=unit)
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.locator_params(axis="x", nbins=5)
    axes.grid(visible=False, axis="y")
    make_legible(axes.set_title(title_of(quantity), fontsize=10))
