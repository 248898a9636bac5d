"""What the page's scripts draw from. Each animal gets an even share of a fixed number of points."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from truepath.analysis.along import COLUMNS
from truepath.arrays import Columns, Points
from truepath.earth.graticule import graticule
from truepath.earth.land import land_on
from truepath.earth.sheets import RADIUS, Sheet
from truepath.outputs.figures.scene import Box, Scene, joined, sheet_for
from truepath.outputs.plot_data import Sketch
from truepath.outputs.report.packing import pack, pack_times

Data = dict[str, Any]

# Over the whole page. Together they come to about 14 MB.
_TRACK_POINTS, _SHORE_POINTS, _OVERVIEW_POINTS = 220_000, 400_000, 40_000
_FEWEST_POINTS, _MOST_SHORE_POINTS = 40, 60_000


def share_of_points(animals: int) -> int:
    return max(_TRACK_POINTS // animals, _FEWEST_POINTS)


class Atlas:
    """The sheets of a page, each kept once however many animals are drawn on it."""

    def __init__(self, tiles: bool) -> None:
        self.tiles = tiles
        self._paths: dict[Sheet, list[Points]] = {}

    def add(self, scenes: Sequence[Scene]) -> int | None:
        """The number of these scenes' sheet, if they have one."""
        if not (sheet := scenes[0].sheet):
            return None
        self._paths.setdefault(sheet, []).extend(scene.path for scene in scenes)
        return list(self._paths).index(sheet)

    def sheets(self) -> list[Data]:
        share = min(_SHORE_POINTS // max(len(self._paths), 1), _MOST_SHORE_POINTS)
        # The first is the overview's, or the only animal's.
        return [self._data(sheet, share if n else _MOST_SHORE_POINTS) for n, sheet in enumerate(self._paths)]

    def _data(self, sheet: Sheet, points: int) -> Data:
        land = land_on(sheet, np.concatenate(self._paths[sheet]), points)
        lines = graticule(sheet)
        step = np.radians(sheet.span) * RADIUS / 2000
        return {
            "name": sheet.name,
            "radius": RADIUS,
            "land": _places(joined(land.rings), land.tolerance / 4),
            "tolerance": land.tolerance,
            "graticule": _places(joined([line.points for line in lines]), step),
            "labels": [[line.label, line.meridian] for line in lines],
        }


def overview(sketches: Sequence[Sketch], atlas: Atlas) -> Data:
    sheet = sheet_for(sketches, atlas.tiles)
    share = max(_OVERVIEW_POINTS // len(sketches), _FEWEST_POINTS)
    scenes = [Scene.of(sketch.thinned(share), sheet) for sketch in sketches]
    view = Box.around(np.concatenate([scene.path for scene in scenes]))
    step = (view.width + view.height) / 100_000
    return {
        "sheet": atlas.add(scenes),
        "view": view,
        "unit": sketches[0].length_unit,
        "paths": [_places(joined(np.split(scene.path, scene.breaks)), step) for scene in scenes],
    }


def animal(sketch: Sketch, checks: Columns, atlas: Atlas) -> Data:
    scene = Scene.of(sketch, sheet_for([sketch], atlas.tiles))
    path, bands = sketch.path, scene.bands
    step = float(np.quantile(np.abs(scene.major), 0.1)) / 32
    return {
        "sheet": atlas.add([scene]),
        "view": scene.view,
        "unit": sketch.length_unit,
        "calendar": sketch.time_unit == "h",
        "rulers": [ruler._asdict() for ruler in scene.rulers()],
        "paces": [pace._asdict() for pace in scene.paces()],
        "breaks": scene.breaks.tolist(),
        "path": {
            "time": pack_times(path["time"]),
            **_places(scene.path, step),
            "major": pack(np.abs(scene.major)),
            "minor": pack(scene.minor),
            "angle": pack(np.angle(scene.major), 0.02),
            "x_band": pack(bands.real),
            "y_band": pack(bands.imag),
            **{name: pack(path[name], 0.01 if "persistence" in name else None) for name in COLUMNS},
        },
        "fixes": {
            "time": pack_times(sketch.fixes["time"]),
            **_places(scene.fixes, step),
            "weight": pack(sketch.fixes["weight"]),
        },
        "checks": {
            check: {name: pack(checks[name][checks["check"] == check]) for name in checks if name != "check"}
            for check in dict.fromkeys(checks["check"].tolist())
        },
    }


def _places(points: Points, step: float) -> Data:
    return {"x": pack(points.real, step), "y": pack(points.imag, step)}
