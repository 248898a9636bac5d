"""One animal on one page: its map, and its position and speed through time."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from truepath.arrays import Floats
from truepath.outputs.figures.colours import INK, RED, REGION
from truepath.outputs.figures.maps import ENDS, WIDTH, draw_ground, plane
from truepath.outputs.figures.picture import Picture
from truepath.outputs.figures.scene import Scene, joined, sheet_for
from truepath.outputs.figures.style import ESTIMATE, FIXES, Role, house_style, legend_below
from truepath.outputs.plot_data import Sketch

_PATH: Role = ESTIMATE | {"linewidth": 1.0, "label": "Estimated path"}
_BAND: Role = {"color": REGION, "linewidth": 0, "zorder": 1}
_TRUSTED: Role = FIXES | {"markersize": 2.4, "label": "Fix"}
_DOUBTED: Role = FIXES | {
    "color": RED,
    "marker": "x",
    "mew": 0.9,
    "markersize": 4,
    "label": "Down-weighted fix",
}
_MAP_SHAPE, _CHART_HEIGHT = 0.6, 1.15


@house_style
def one_animal(sketch: Sketch) -> Figure:
    scene = Scene.of(sketch, sheet_for([sketch]))
    rulers, mapped = scene.rulers(), len(sketch.axes) > 1
    paces = scene.paces()
    heights = [_CHART_HEIGHT] * (len(rulers) + len(paces))
    heights[0] *= 1 if mapped else 2
    heights = [(WIDTH - 0.8) * _MAP_SHAPE] * mapped + heights
    figure = Picture(figsize=(WIDTH, sum(heights) + 1.5))
    panels = list(figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0])
    panels[0].set_title(sketch.id, fontweight="bold")
    if mapped:
        _draw_map(panels[0], scene)
    charts = panels[mapped:]
    for axes, ruler, path, band, fixes in zip(
        charts, rulers, plane(scene.path), plane(scene.bands), plane(scene.fixes), strict=False
    ):
        _draw_line(axes, scene, ruler.label, *(ruler.read(path + side * band) for side in (0, -1, 1)))
        axes.set_ylim(axes.get_ylim())
        _draw_fixes(axes, scene, sketch.fixes["time"], ruler.read(fixes))
    for axes, pace in zip(charts[len(rulers) :], paces, strict=True):
        _draw_line(axes, scene, pace.label, *pace.values(sketch))
        axes.set_ylim(0, pace.most)
    _share_time(charts, sketch.time_unit == "h")
    figure.align_ylabels(charts)
    return legend_below(charts[0])


def _draw_map(axes: Axes, scene: Scene) -> None:
    sizes = 2 * np.abs(scene.major), 2 * scene.minor, np.degrees(np.angle(scene.major))
    places = np.column_stack(plane(scene.path))
    axes.add_collection(
        EllipseCollection(*sizes, units="xy", offsets=places, offset_transform=axes.transData, **_BAND)
    )
    _draw_fixes(axes, scene, *plane(scene.fixes))
    axes.plot(*plane(joined(np.split(scene.path, scene.breaks))), **_PATH)
    axes.plot(*plane(scene.path[:1]), marker="o", mfc="white", color=INK, **ENDS)
    axes.plot(*plane(scene.path[-1:]), marker="s", color=INK, **ENDS)
    draw_ground(axes, [scene], scene.view.shaped(_MAP_SHAPE))


def _draw_line(axes: Axes, scene: Scene, label: str, *values: Floats) -> None:
    line, low, high = map(scene.broken, values)
    axes.plot(scene.time, line, **_PATH)
    axes.fill_between(scene.time, low, high, label="95% region", **_BAND)
    axes.set_ylabel(label)


def _draw_fixes(axes: Axes, scene: Scene, x: Floats, y: Floats) -> None:
    for own, looks in ((~scene.doubted, _TRUSTED), (scene.doubted, _DOUBTED)):
        if own.any():
            axes.plot(x[own], y[own], **looks)


def _share_time(charts: list[Axes], calendar: bool) -> None:
    for axes in charts[:-1]:
        axes.sharex(charts[-1])
        axes.tick_params(labelbottom=False)
    charts[-1].set_xlabel("Time (UTC)" if calendar else "Time")
    if calendar:
        charts[-1].xaxis.set_major_formatter(ConciseDateFormatter(AutoDateLocator()))  # type: ignore[no-untyped-call]
