"""Maps in matplotlib: any layers on their ground, and every animal together for a paper."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar

from truepath.arrays import Points
from truepath.earth.graticule import Line, graticule
from truepath.earth.sheets import Lines, Sheet
from truepath.outputs.figures.colours import ANIMALS, INK, SHORE
from truepath.outputs.figures.fonts import make_legible
from truepath.outputs.figures.layers import Depth, Layer, barrier_layers, ground_layers
from truepath.outputs.figures.picture import Picture
from truepath.outputs.figures.scene import Box, Scene, plane, sheet_for
from truepath.outputs.figures.style import Role, house_style
from truepath.outputs.plot_data import PlotData

WIDTH = 7.0  # inches: a journal's page
_POINTS_IN_ALL = 150_000
_POINTS_A_PIXEL = 0.62  # a layer's sizes are a screen's pixels, and a figure is narrower than a screen
_DASHES = ("solid", (0, (4, 1.2)), (0, (1, 1)))
_ENDS: Role = {"linestyle": "none", "markersize": 5.5, "zorder": 5}
_MARKERS: dict[str, Role] = {
    "dot": {"marker": "o", "mew": 0},
    "cross": {"marker": "x", "mew": 0.9},
    "ring": {"marker": "o", "mfc": "white"},
    "square": {"marker": "s"},
}


@house_style
def all_animals(tracks: Sequence[PlotData]) -> Figure:
    """Each estimated path, from a ring to a square. Tracks on a line are drawn against time."""
    sheet = sheet_for(tracks)
    scenes = [Scene.of(data.thinned(max(_POINTS_IN_ALL // len(tracks), 100)), sheet) for data in tracks]
    view = Box.around(np.concatenate([scene.path for scene in scenes]))
    mapped = len(tracks[0].axes) > 1
    shape = float(np.clip(view.height / view.width, 0.5, 1.1)) if mapped else 0.55
    named = len(scenes) <= len(ANIMALS) * len(_DASHES)
    rows = math.ceil(len(scenes) / 5) * named
    figure = Picture(figsize=(WIDTH, (WIDTH - 0.6) * shape + 0.85 + 0.2 * rows), facecolor="white")
    axes = figure.subplots()
    axes.set_facecolor("white")
    lines = []
    for number, scene in enumerate(scenes):
        colour, dashes = ANIMALS[number % len(ANIMALS)], _DASHES[number // len(ANIMALS) * named]
        looks: Role = {"color": colour, "linestyle": dashes, "linewidth": 1.0, "zorder": Depth.TRACK}
        if mapped:
            lines += axes.plot(*plane(Lines(scene.path, scene.breaks).broken()), **looks)
            axes.plot(*plane(scene.path[:1]), marker="o", mfc="white", color=colour, **_ENDS)
            axes.plot(*plane(scene.path[-1:]), marker="s", mew=0, color=colour, **_ENDS)
        else:
            lines += axes.plot(scene.time, scene.broken(scene.path.real), **looks)
    if not mapped:
        axes.set(xlabel="Time", ylabel=scenes[0].charts()[0].label)
    elif key := draw_map(axes, scenes, view.shaped(shape), barrier_layers(scenes)):
        axes.legend(key.values(), key, loc="lower right", bbox_to_anchor=(1, 1), ncols=4, borderaxespad=0)
    if named:
        names = [data.id for data in tracks]
        columns = int(np.clip(75 // (max(map(len, names)) + 6), 1, 5))
        make_legible(*figure.legend(lines, names, loc="outside lower center", ncols=columns).get_texts())
    return figure


def draw_map(
    axes: Axes, scenes: Sequence[Scene], view: Box, layers: Sequence[Layer] = ()
) -> dict[str, Artist]:
    """Draw the layers on the Earth, or on plain axes for a plane. Gives the key to what is in view."""
    if not scenes[0].sheet:
        across, up = scenes[0].charts()[:2]
        axes.set(xlabel=across.label, ylabel=up.label)
    return draw_layers(axes, scenes[0].sheet, np.concatenate([scene.path for scene in scenes]), view, layers)


def draw_layers(
    axes: Axes, sheet: Sheet | None, focus: Points, view: Box, layers: Sequence[Layer]
) -> dict[str, Artist]:
    """`draw_map` for anything on a sheet. The shore is finest near the points of `focus`."""
    axes.set(aspect="equal", xlim=(view.left, view.right), ylim=(view.bottom, view.top))
    if sheet:
        layers = [*layers, *ground_layers(sheet, focus)]
        _draw_frame(axes, sheet, view)
    else:
        axes.ticklabel_format(style="plain", useOffset=False)
    drawn = [(layer, _draw_layer(axes, layer)) for layer in layers]
    return {layer.label: artist for layer, artist in drawn if layer.label and _in_view(layer, view)}


def looks_of(layer: Layer) -> Role:
    """The keywords with which `Axes.plot` draws a layer of lines or markers."""
    looks: Role = {"color": layer.colour, "alpha": layer.opacity, "zorder": layer.depth, "label": layer.label}
    size = layer.size * _POINTS_A_PIXEL
    if layer.mark in _MARKERS:
        return looks | _MARKERS[layer.mark] | {"linestyle": "none", "markersize": size}
    if layer.halo:
        looks["path_effects"] = [withStroke(linewidth=size + 1.1, foreground="white", alpha=0.75)]
    return looks | {"linewidth": size, "linestyle": (0, (5, 3)) if layer.mark == "dashes" else "solid"}


def _draw_layer(axes: Axes, layer: Layer) -> Artist:
    """Gives its symbol for the key."""
    if layer.mark != "area":
        return axes.plot(*plane(layer.lines.broken()), **looks_of(layer))[0]
    rings = Path.make_compound_path(*map(_path, layer.lines.pieces()))
    looks: Role = {"facecolor": layer.colour, "alpha": layer.opacity, "zorder": layer.depth}
    axes.add_artist(PathPatch(rings, linewidth=0, **looks))
    return Patch(edgecolor=SHORE, linewidth=0.5, **looks)


def _in_view(layer: Layer, view: Box) -> bool:
    x, y = plane(layer.lines.points)
    if ((x > view.left) & (x < view.right) & (y > view.bottom) & (y < view.top)).any():
        return True
    rings = layer.lines.pieces() if layer.mark == "area" else []
    return sum(_path(ring).contains_point((view.middle.real, view.middle.imag)) for ring in rings) % 2 == 1


def _path(points: Points) -> Path:
    return Path(np.column_stack(plane(points)))


def _draw_frame(axes: Axes, sheet: Sheet, view: Box) -> None:
    """Degrees along the edges, and a scale."""
    axes.grid(False)
    axes.spines[:].set(visible=True, color=INK, linewidth=0.6, zorder=6)
    axes.tick_params(color=INK, length=2.5, width=0.6, labelsize=8.5)
    lines = graticule(sheet)
    meridians, parallels = ([line for line in lines if line.meridian == kind] for kind in (True, False))
    axes.set_xticks(*_crossings(meridians, 1, view.bottom, view.left, view.right))
    axes.set_yticks(*_crossings(parallels, -1j, -view.left, view.bottom, view.top))
    _draw_scale(axes, sheet, view)


def _crossings(
    lines: list[Line], turn: complex, edge: float, first: float, last: float
) -> tuple[list[float], list[str]]:
    """Where the lines meet an edge that `turn` lays level, leaving out labels that would collide."""
    found: dict[float, str] = {}
    for line in lines:
        along, across = plane(line.points * turn - 1j * edge)
        for at in np.flatnonzero(across[:-1] * across[1:] < 0):
            place = along[at] + (along[at + 1] - along[at]) * across[at] / (across[at] - across[at + 1])
            if first < place < last and all(abs(place - other) > 0.09 * (last - first) for other in found):
                found[place] = line.label
    return list(found), list(found.values())


def _draw_scale(axes: Axes, sheet: Sheet, view: Box) -> None:
    stretch = sheet.stretch(view.middle)
    longest = view.width / 5 / stretch
    power = 10.0 ** math.floor(math.log10(longest))
    metres = max(digit * power for digit in (1, 2, 5) if digit * power <= longest * 1.001)
    label = f"{metres / 1000:,g} km" if metres >= 1000 else f"{metres:g} m"
    label += " at the middle" * (sheet.span > 32)
    bar = AnchoredSizeBar(
        axes.transData, metres * stretch, label, "lower left", pad=0.7, sep=3, frameon=False, label_top=True
    )
    bar.set_zorder(6)
    axes.add_artist(bar)
