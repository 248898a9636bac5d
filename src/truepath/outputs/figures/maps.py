"""Maps in matplotlib: the ground that any track is drawn on, and every animal together for a paper."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar

from truepath.arrays import Points
from truepath.earth.graticule import Line, graticule
from truepath.earth.land import land_on
from truepath.earth.sheets import Sheet
from truepath.outputs.figures.colours import ANIMALS, INK, LAND, SEA
from truepath.outputs.figures.picture import Picture
from truepath.outputs.figures.scene import Box, Scene, joined, sheet_for
from truepath.outputs.figures.style import Role, house_style
from truepath.outputs.plot_data import Sketch

WIDTH = 7.0  # inches: a journal's page
_POINTS_IN_ALL = 150_000
_DASHES = ("solid", (0, (4, 1.2)), (0, (1, 1)))
ENDS: Role = {"linestyle": "none", "markersize": 5.5, "zorder": 5}


@house_style
def all_animals(sketches: Sequence[Sketch]) -> Figure:
    """Each estimated path, from a ring to a square. Tracks on a line are drawn against time."""
    sheet = sheet_for(sketches)
    scenes = [
        Scene.of(sketch.thinned(max(_POINTS_IN_ALL // len(sketches), 100)), sheet) for sketch in sketches
    ]
    view = Box.around(np.concatenate([scene.path for scene in scenes]))
    mapped = len(sketches[0].axes) > 1
    shape = float(np.clip(view.height / view.width, 0.5, 1.1)) if mapped else 0.55
    named = len(scenes) <= len(ANIMALS) * len(_DASHES)
    rows = math.ceil(len(scenes) / 5) * named
    figure = Picture(figsize=(WIDTH, (WIDTH - 0.6) * shape + 0.55 + 0.2 * rows), facecolor="white")
    axes = figure.subplots()
    axes.set_facecolor("white")
    lines = []
    for number, scene in enumerate(scenes):
        colour, dashes = ANIMALS[number % len(ANIMALS)], _DASHES[number // len(ANIMALS) * named]
        looks: Role = {"color": colour, "linestyle": dashes, "linewidth": 1.0, "zorder": 3}
        if mapped:
            lines += axes.plot(*plane(joined(np.split(scene.path, scene.breaks))), **looks)
            axes.plot(*plane(scene.path[:1]), marker="o", mfc="white", color=colour, **ENDS)
            axes.plot(*plane(scene.path[-1:]), marker="s", mew=0, color=colour, **ENDS)
        else:
            lines += axes.plot(scene.time, scene.broken(scene.path.real), **looks)
    if mapped:
        draw_ground(axes, scenes, view.shaped(shape))
    else:
        axes.set(xlabel="Time", ylabel=scenes[0].rulers()[0].label)
    if named:
        names = [sketch.id for sketch in sketches]
        columns = int(np.clip(75 // (max(map(len, names)) + 6), 1, 5))
        figure.legend(lines, names, loc="outside lower center", ncols=columns)
    return figure


def draw_ground(axes: Axes, scenes: Sequence[Scene], view: Box) -> None:
    """Land, degrees and a scale on the Earth, or plain axes on a plane."""
    axes.set(aspect="equal", xlim=(view.left, view.right), ylim=(view.bottom, view.top))
    if not (sheet := scenes[0].sheet):
        across, up = scenes[0].rulers()
        axes.set(xlabel=across.label, ylabel=up.label)
        axes.ticklabel_format(style="plain", useOffset=False)
        return
    axes.set_facecolor(SEA)
    axes.grid(False)
    axes.spines[:].set(visible=True, color=INK, linewidth=0.6)
    axes.tick_params(color=INK, length=2.5, width=0.6, labelsize=8.5)
    tracks = np.concatenate([scene.path for scene in scenes])
    if rings := land_on(sheet, tracks).rings:
        land = Path.make_compound_path(*(Path(np.column_stack(plane(ring))) for ring in rings))
        axes.add_artist(PathPatch(land, facecolor=LAND, alpha=0.35, linewidth=0, zorder=1.5))
    lines = graticule(sheet)
    axes.plot(*plane(joined([line.points for line in lines])), color=INK, alpha=0.15, linewidth=0.4, zorder=2)
    meridians, parallels = ([line for line in lines if line.meridian == kind] for kind in (True, False))
    axes.set_xticks(*_crossings(meridians, 1, view.bottom, view.left, view.right))
    axes.set_yticks(*_crossings(parallels, -1j, -view.left, view.bottom, view.top))
    _draw_scale(axes, sheet, view)


def plane(points: Points) -> tuple[np.ndarray, np.ndarray]:
    return points.real, points.imag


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
    axes.add_artist(bar)
