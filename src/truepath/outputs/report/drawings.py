"""What the page's scripts draw from. Each animal gets an even share of a fixed number of points."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from truepath.analysis.ranges.estimate import Range
from truepath.arrays import Columns, Points
from truepath.earth.graticule import graticule
from truepath.earth.sheets import RADIUS, Lines, Sheet
from truepath.outputs.figures.answer_layers import answer_layers
from truepath.outputs.figures.colours import ANIMALS
from truepath.outputs.figures.layers import Layer, ground_layers, study_layers, track_layers
from truepath.outputs.figures.range_layers import contour_layers, on_sheet, outlines, own_range_layers
from truepath.outputs.figures.scene import Box, Chart, Scene, sheet_for
from truepath.outputs.plot_data import PlotData
from truepath.outputs.report.packing import as_text, rounded, stepped, times

type Data = dict[str, Any]

# Over the whole page. Together they come to about 14 MB.
_TRACK_POINTS, _SHORE_POINTS, _OVERVIEW_POINTS = 220_000, 400_000, 40_000
_FEWEST_POINTS, _MOST_SHORE_POINTS = 40, 60_000
# An offset from the path, such as a draw's or an interval's, is kept to 3% or better.
_OFFSET_BITS = 5
_RANGE_DETAIL = 0.003


class Drawing(NamedTuple):
    """The packed text, and what the page needs in order to leave room for its figures."""

    text: str
    sheet: Sheet | None
    charts: Sequence[str] = ()
    checks: Sequence[str] = ()


def share_of_points(animals: int) -> int:
    return max(_TRACK_POINTS // animals, _FEWEST_POINTS)


class Atlas:
    """The sheets of a page, each kept once however many animals are drawn on it."""

    def __init__(self, tiles: bool) -> None:
        self.tiles = tiles
        self._paths: dict[Sheet, list[Points]] = {}
        self._numbers: dict[Sheet, int] = {}

    def add(self, scenes: Sequence[Scene]) -> int | None:
        """The number of these scenes' sheet, if they have one."""
        if not (sheet := scenes[0].sheet):
            return None
        self._paths.setdefault(sheet, []).extend(scene.path for scene in scenes)
        return self._numbers.setdefault(sheet, len(self._numbers))

    def sheets(self) -> list[str]:
        share = min(_SHORE_POINTS // max(len(self._paths), 1), _MOST_SHORE_POINTS)
        # The first is the overview's, or the only animal's.
        return [self._text(sheet, share if n else _MOST_SHORE_POINTS) for n, sheet in enumerate(self._paths)]

    def _text(self, sheet: Sheet, points: int) -> str:
        layers = ground_layers(sheet, np.concatenate(self._paths[sheet]), points)
        lines, step = graticule(sheet), np.radians(sheet.span) * RADIUS / points / 2
        degrees = _lines(Lines.of([line.points for line in lines]), step)
        return as_text(
            {
                "mercator": sheet.mercator,
                "radius": RADIUS,
                "layers": [_layer(layer, step) for layer in layers],
                "graticule": degrees | {"labels": [[line.label, line.meridian] for line in lines]},
            }
        )


def overview(tracks: Sequence[PlotData], atlas: Atlas) -> Drawing:
    scenes = _together(tracks, sheet_for(tracks, atlas.tiles))
    return _study_map(scenes, study_layers(scenes), atlas)


def range_overview(tracks: Sequence[PlotData], ranges: Sequence[Range], atlas: Atlas) -> Drawing | None:
    """Every home range in its animal's colour."""
    numbers, layers = {data.id: number for number, data in enumerate(tracks)}, []
    contours = [(own, lines) for own in ranges if own.id in numbers for lines in outlines(own, _RANGE_DETAIL)]
    if not contours:
        return None
    places = np.concatenate([lines.points for _, lines in contours])
    sheet = Sheet.around(places.real, places.imag, atlas.tiles) if "lon" in tracks[0].path else None
    for own, lines in contours:
        fill, edge = contour_layers(
            own.doubted, on_sheet(lines, sheet), ANIMALS[numbers[own.id] % len(ANIMALS)]
        )
        layers += [fill, edge._replace(animal=numbers[own.id])]
    return _study_map(_together(tracks, sheet), layers, atlas)


def _together(tracks: Sequence[PlotData], sheet: Sheet | None) -> list[Scene]:
    share = max(_OVERVIEW_POINTS // len(tracks), _FEWEST_POINTS)
    return [Scene.of(data.thinned(share), sheet) for data in tracks]


def _study_map(scenes: Sequence[Scene], layers: Sequence[Layer], atlas: Atlas) -> Drawing:
    view = Box.around(np.concatenate([layer.lines.points for layer in layers]))
    step = (view.width + view.height) / 100_000
    content = {
        "sheet": atlas.add(scenes),
        "view": view,
        "unit": scenes[0].data.length_unit,
        "layers": [_layer(layer, step) for layer in layers],
    }
    return Drawing(as_text(content), scenes[0].sheet)


def animal(data: PlotData, checks: Columns, atlas: Atlas, ranges: Sequence[Range] = ()) -> Drawing:
    scene = Scene.of(data, sheet_for([data], atlas.tiles))
    view, charts, panels = scene.view, scene.charts(), _checks(checks)
    contours = own_range_layers(ranges, scene.sheet, _RANGE_DETAIL)
    if contours:
        # A range that reaches far beyond the track would shrink it to a dot.
        wider = view.joined(Box.around(np.concatenate([layer.lines.points for layer in contours])))
        view = wider if wider.width + wider.height < 2 * (view.width + view.height) else view
    step = float(np.quantile(np.abs(scene.major), 0.1)) / 32 or view.width / 1e6
    path = {
        **_lines(Lines(scene.path, scene.breaks), step),
        "time": times(data.path["time"]),
        "major": rounded(np.abs(scene.major), 8),
        "minor": rounded(scene.minor, 8),
        "angle": rounded(np.round(np.angle(scene.major) * 32) / 32),
    }
    layers = []
    for layer in [*track_layers(scene), *answer_layers(scene), *contours]:
        layers.append(_layer(layer, step))
        if layer.time is data.path["time"]:
            offset = layer.lines.points - scene.path
            layers[-1]["x"] = rounded(offset.real, _OFFSET_BITS, path["x"])
            layers[-1]["y"] = rounded(offset.imag, _OFFSET_BITS, path["y"])
    content = {
        "sheet": atlas.add([scene]),
        "view": view,
        "unit": data.length_unit,
        "calendar": data.time_unit == "h",
        "path": path,
        "layers": layers,
        "charts": [_chart(chart, path) for chart in charts],
        "checks": panels,
    }
    return Drawing(as_text(content), scene.sheet, [chart.label for chart in charts], list(panels))


def _layer(layer: Layer, step: float) -> Data:
    looks = {name: value for name, value in layer._asdict().items() if name != "lines"}
    return {
        **looks,
        **_lines(layer.lines, step),
        "time": None if layer.time is None else times(layer.time),
        "tips": {name: rounded(values, 8) for name, values in (layer.tips or {}).items()},
    }


def _lines(lines: Lines, step: float) -> Data:
    points, breaks = lines
    return {"x": stepped(points.real, step), "y": stepped(points.imag, step), "breaks": stepped(breaks, 1)}


def _chart(chart: Chart, path: Data) -> Data:
    line = path[chart.axis] if chart.axis else rounded(chart.line, 8)
    low, high = (rounded(end - chart.line, _OFFSET_BITS, line) for end in (chart.low, chart.high))
    return chart._asdict() | {"line": line, "low": low, "high": high}


def _checks(checks: Columns) -> Data:
    """The columns of each check that could be made."""
    kinds = checks.get("check", np.zeros(0))
    if (lags := kinds == "variogram").any() and (top := checks["observed"][lags].max()) > 0:
        # Square metres would not fit on the axis, and a wanderer's band would flatten the curve.
        shown = ("observed", "expected", "low", "high")
        checks = checks | {
            name: np.where(lags, np.minimum(checks[name] / top, 2.5), checks[name]) for name in shown
        }
    return {
        kind: {name: rounded(column[kinds == kind]) for name, column in checks.items() if name != "check"}
        for kind in dict.fromkeys(kinds.tolist())
        if np.isfinite(checks["observed"][kinds == kind]).any()
    }
