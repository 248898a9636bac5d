"""One animal's behaviour, trips, stays or areas, for a paper: its map, and a panel for each question."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator, PercentFormatter

from truepath.analysis.behaviour import SHARES, STATES
from truepath.arrays import Columns, Floats
from truepath.outputs.answers import BLANK, Actogram
from truepath.outputs.figures import colours
from truepath.outputs.figures.animal import share_time
from truepath.outputs.figures.answer_layers import answer_layers
from truepath.outputs.figures.fonts import make_legible, name_rows
from truepath.outputs.figures.layers import Depth, path_layer
from truepath.outputs.figures.maps import WIDTH, draw_map
from truepath.outputs.figures.picture import Picture
from truepath.outputs.figures.scene import Box, Scene, sheet_for
from truepath.outputs.figures.style import house_style
from truepath.outputs.plot_data import PlotData
from truepath.wording import shortened

_MAP_SHAPE, _MOST_AREAS, _MOST_NUMBERED, _KEY_COLUMNS = 0.65, 15, 30, 3


@house_style
def answered(data: PlotData) -> Figure:
    scene, mapped = Scene.of(data, sheet_for([data])), len(data.axes) > 1
    below = _panels(data)
    layers = [path_layer(scene), *answer_layers(scene)] if mapped else []
    # The map needs room for its title and its key, which the ground adds a row to.
    rows = len({layer.label for layer in layers}) // _KEY_COLUMNS + 2
    heights = [(WIDTH - 0.8) * _MAP_SHAPE + 0.6 + 0.22 * rows] * mapped + [each + 0.55 for each, _ in below]
    figure = Picture(figsize=(WIDTH, sum(heights)), facecolor="white")
    # Each part has margins of its own, so that long names do not narrow the map.
    parts = figure.subfigures(len(heights), squeeze=False, height_ratios=heights, facecolor="white")[:, 0]
    panels = [part.add_subplot(facecolor="white") for part in parts]
    make_legible(panels[0].set_title(data.id, fontweight="bold"))
    for axes, (_, draw) in zip(panels[mapped:], below, strict=True):
        draw(axes)
    if mapped:
        marked = [layer.lines.points for layer in layers if layer.depth == Depth.TOP]
        view = Box.around(np.concatenate([scene.path, *marked]))
        key = draw_map(panels[0], [scene], view.shaped(_MAP_SHAPE), layers)
        make_legible(
            *parts[0].legend(key.values(), key, loc="outside lower center", ncols=_KEY_COLUMNS).get_texts()
        )
        for layer in (layer for layer in layers if layer.tips and len(layer.lines.points) <= _MOST_NUMBERED):
            numbers = (layer.tips or {}).get("site", np.arange(1, len(layer.lines.points) + 1))
            for number, at in dict(zip(numbers, layer.lines.points, strict=True)).items():
                panels[0].annotate(
                    str(number),
                    (at.real, at.imag),
                    (4, 4),
                    textcoords="offset points",
                    color=layer.colour,
                    fontsize=8,
                    zorder=7,
                )
    return figure


def _panels(data: PlotData) -> list[tuple[float, Callable[[Axes], None]]]:
    """The height of each in inches, and what draws it."""
    budget, actogram, trips, _, stays, areas, _ = data.answers
    panels: list[tuple[float, Callable[[Axes], None]]] = []
    if actogram is not None:
        panels.append((2.4, lambda axes: _actogram(axes, actogram)))
    if budget is not None:
        shares = {
            end: np.concatenate([budget[name + end] for name in SHARES]) for end in ("", "_low", "_high")
        }
        names = [state.capitalize() for state in STATES]
        panels.append(
            (0.7, lambda axes: _shares(axes, names, np.array(list(shares.values())), colours.STATES))
        )
    if trips is not None:
        panels.append((1.5, lambda axes: _trips(axes, trips, data)))
    if stays is not None:
        panels.append((1.5, lambda axes: _stays(axes, stays, data)))
    if areas is not None:
        rows = np.argsort(-areas["share"], kind="stable")[:_MOST_AREAS]
        values = np.array([areas["share" + end][rows] for end in ("", "_low", "_high")])
        labels = [shortened(name) for name in areas["area"][rows]]
        panels.append((0.2 + 0.2 * len(rows), lambda axes: _shares(axes, labels, values, (colours.SAGE,))))
    return panels


def _actogram(axes: Axes, actogram: Actogram) -> None:
    days, states, clock = actogram
    shown = np.ma.masked_equal(states, BLANK)
    palette, extent = ListedColormap(colours.STATES), (0, 24, len(days) - 0.5, -0.5)
    axes.imshow(
        shown, palette, vmin=0, vmax=len(STATES) - 1, aspect="auto", extent=extent, interpolation="none"
    )
    rows = np.unique(np.linspace(0, len(days) - 1, 5).round().astype(int))
    axes.set_yticks(rows, np.datetime_as_string(days[rows]))
    axes.set(xticks=range(0, 25, 3), xlabel=f"Hour of the day ({clock})")
    axes.grid(False)


def _shares(axes: Axes, names: list[str], values: Floats, palette: tuple[str, ...]) -> None:
    rows, (share, low, high) = np.arange(len(names)), values
    axes.barh(rows, share, 0.7, color=palette)
    axes.hlines(
        rows, low, high, colours.INK, lw=1.2, path_effects=[withStroke(linewidth=2.6, foreground="white")]
    )
    name_rows(axes, names)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel="Share of the time, with its 95% interval", xlim=(0, None), ylim=(len(names) - 0.5, -0.5))
    axes.grid(False, axis="y")


def _trips(axes: Axes, trips: Columns, data: PlotData) -> None:
    """A bar for each trip, as wide as it lasted. One that is less sure is paler."""
    size, unit = (1000, " (km)") if data.length_unit == "m" else (1, "")
    start, lasted = trips["start"], trips["end"] - trips["start"]
    if len(start):
        shades = [(colours.TRIP, 0.7 * chance) for chance in trips["chance"]]
        axes.bar(start, trips["farthest"] / size, lasted, align="edge", color=shades)
        axes.vlines(
            start + lasted / 2,
            trips["farthest_low"] / size,
            trips["farthest_high"] / size,
            colours.INK,
            lw=0.8,
        )
    axes.set(ylabel=f"Farthest from\nhome{unit}", ylim=(0, None))
    _through_time(axes, data)


def _stays(axes: Axes, stays: Columns, data: PlotData) -> None:
    """A bar for each stay, on a thin line that spans the intervals of its arrival and departure."""
    if len(site := stays["site"]):
        axes.hlines(site, stays["arrival_low"], stays["departure_high"], colours.INK, linewidth=0.6)
        axes.hlines(site, stays["arrival"], stays["departure"], colours.STAY, linewidth=5)
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.set(ylabel="Site", ylim=(0.4, site.max(initial=1) + 0.6))
    _through_time(axes, data)


def _through_time(axes: Axes, data: PlotData) -> None:
    axes.set_xlim(*data.path["time"][[0, -1]])
    share_time([axes], data.time_unit == "h")
