"""One animal on one page: its map, and its position and speed through time."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from truepath.outputs.figures.colours import REGION
from truepath.outputs.figures.fonts import make_legible
from truepath.outputs.figures.layers import Depth, fix_layers, path_layer, track_layers
from truepath.outputs.figures.maps import WIDTH, draw_map, looks_of
from truepath.outputs.figures.picture import Picture
from truepath.outputs.figures.scene import Chart, Scene, sheet_for
from truepath.outputs.figures.style import house_style
from truepath.outputs.plot_data import PlotData

_MAP_SHAPE, _CHART_HEIGHT = 0.6, 1.15


@house_style
def one_animal(data: PlotData) -> Figure:
    scene = Scene.of(data, sheet_for([data]))
    charts, mapped = scene.charts(), len(data.axes) > 1
    heights = [_CHART_HEIGHT] * len(charts)
    heights[0] *= 1 if mapped else 2
    heights = [(WIDTH - 0.8) * _MAP_SHAPE] * mapped + heights
    figure = Picture(figsize=(WIDTH, sum(heights) + 1.3 + 0.5 * mapped))
    panels = list(figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0])
    make_legible(panels[0].set_title(data.id, fontweight="bold"))
    key = draw_map(panels[0], [scene], scene.view.shaped(_MAP_SHAPE), track_layers(scene)) if mapped else {}
    below = panels[mapped:]
    for axes, chart in zip(below, charts, strict=True):
        _draw_chart(axes, scene, chart)
    share_time(below, data.time_unit == "h")
    figure.align_ylabels(below)
    key |= {label: handle for handle, label in zip(*below[0].get_legend_handles_labels(), strict=True)}
    legend = figure.legend(key.values(), key, loc="outside lower center", ncols=4)
    # One faint line alone would not show.
    for handle in legend.findobj(Line2D):
        handle.set_alpha(1)
    return figure


def _draw_chart(axes: Axes, scene: Scene, chart: Chart) -> None:
    line, low, high = (scene.broken(chart.read(values)) for values in (chart.line, chart.low, chart.high))
    axes.plot(scene.time, line, **looks_of(path_layer(scene)))
    axes.fill_between(scene.time, low, high, label="95% interval", color=REGION, linewidth=0, zorder=1)
    axes.set_ylabel(chart.label)
    # The limits are fixed first, so that a wild fix does not flatten the rest.
    axes.set_ylim(axes.get_ylim())
    axes.set_ylim(chart.least, chart.most)
    for layer in fix_layers(scene) if chart.axis else ():
        places = layer.lines.points
        values = places.real if chart.axis == "x" else places.imag
        axes.plot(np.asarray(layer.time), chart.read(values), **looks_of(layer._replace(depth=Depth.SHADING)))


def share_time(charts: list[Axes], calendar: bool) -> None:
    for axes in charts[:-1]:
        axes.sharex(charts[-1])
        axes.tick_params(labelbottom=False)
    charts[-1].set_xlabel("Time (UTC)" if calendar else "Time")
    if calendar:
        charts[-1].xaxis.set_major_formatter(ConciseDateFormatter(AutoDateLocator()))  # type: ignore[no-untyped-call]
