"""What goes on a map, said once. The report and matplotlib both draw these, and make their keys from them."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

import numpy as np

from truepath.arrays import Columns, Points
from truepath.earth.graticule import graticule
from truepath.earth.land import land_on
from truepath.earth.sheets import Lines, Sheet
from truepath.outputs.figures import colours
from truepath.outputs.figures.scene import Scene
from truepath.tracks.clock import Stamps

_MANY_FIXES = 3000
MOST_BARRIERS = 12
# A line that is this many times as long as its map is wide starts to fill it.
_CROWDED = 30
# Up to this span in degrees the shore lies over the tracks, which at a haul-out would hide it. On a wider
# sheet a ragged shore would hide them.
_WIDEST_LOCAL = 4


class Depth(IntEnum):
    """The order of drawing. At one depth, the ground's layers come last."""

    GROUND = 0
    SHADING = 1
    TRACK = 2
    SHORE = 3
    TOP = 4


class Layer(NamedTuple):
    label: str  # in the key, where layers with one label share an entry. Without one, it has none.
    mark: Literal["line", "dashes", "area", "dot", "cross", "ring", "square"]
    colour: str
    lines: Lines  # on the sheet. An area's holes run the other way round.
    size: float = 1.0  # pixels across a line or a marker
    opacity: float = 1.0
    depth: Depth = Depth.TRACK
    halo: bool = False  # a pale edge, with which a line shows on dark and light alike
    time: Stamps | None = None  # of each point, in order. A selection of times then filters the layer.
    tips: Columns | None = None  # numbers by name for each marker, which the report shows when pointed at
    animal: int | None = None  # the number of the animal that a click on it opens


def ground_layers(sheet: Sheet, tracks: Points, most_points: int = 60_000) -> list[Layer]:
    """The first is the sea, which covers all that is mapped."""
    land = land_on(sheet, tracks, most_points)
    degrees = Lines.of([line.points for line in graticule(sheet)])
    off = float(f"{land.tolerance:.1g}")
    shore = f"Shore ({off / 1000:g} km detail)" if off >= 1000 else f"Shore ({off:g} m detail)"
    local = sheet.span <= _WIDEST_LOCAL
    return [
        Layer("", "area", colours.SEA, Lines(land.edge), depth=Depth.GROUND),
        Layer("Land", "area", colours.LAND, land.rings, depth=Depth.GROUND),
        Layer(
            shore,
            "line",
            colours.SHORE,
            land.shore,
            depth=Depth.SHORE if local else Depth.SHADING,
            halo=local,
        ),
        Layer("River", "line", colours.RIVER, land.rivers, depth=Depth.GROUND),
        Layer("Border", "dashes", colours.BORDER, land.borders, size=1.2, depth=Depth.GROUND),
        Layer("", "line", colours.INK, degrees, size=0.8, opacity=0.12, depth=Depth.GROUND),
    ]


def track_layers(scene: Scene) -> list[Layer]:
    """One animal's map. Draws show where it may have been: its 95% regions together would cover all."""
    time = scene.data.path["time"]
    draws = [Lines(points, scene.breaks) for points in scene.draws]
    opacity = max(0.5 / max(_crowding(draws[0], scene), 1), 0.1)
    return [
        *barrier_layers([scene]),
        *(
            Layer("Possible paths", "line", colours.MOSS, lines, 0.8, opacity, Depth.SHADING, time=time)
            for lines in draws
        ),
        *fix_layers(scene),
        path_layer(scene),
        Layer("Start", "ring", colours.INK, Lines(scene.path[:1]), size=9, depth=Depth.TOP, time=time[:1]),
        Layer("End", "square", colours.INK, Lines(scene.path[-1:]), size=9, depth=Depth.TOP, time=time[-1:]),
    ]


def barrier_layers(scenes: Sequence[Scene]) -> list[Layer]:
    """Each animal holds the barrier about its own track, so those with the widest tracks are drawn."""
    widest = sorted(scenes, key=lambda scene: -scene.path.std())[:MOST_BARRIERS]
    found = (scene.barred for scene in widest)
    return [barred_layer(rings) for rings in found if rings]


def barred_layer(rings: Lines) -> Layer:
    return Layer("Barred", "area", colours.BARRED, rings, depth=Depth.SHADING)


def path_layer(scene: Scene) -> Layer:
    lines = Lines(scene.path, scene.breaks)
    size = 0.8 if _crowding(lines, scene) > 1 else 1.4
    return Layer("Estimated path", "line", colours.FOREST, lines, size, time=scene.data.path["time"])


def fix_layers(scene: Scene) -> list[Layer]:
    fixes, size = scene.data.fixes, 3 if len(scene.fixes) > _MANY_FIXES else 4.5
    kinds = [
        (~scene.doubted, Layer("Fix", "dot", colours.GOLD, Lines(scene.fixes), size)),
        (scene.doubted, Layer("Down-weighted fix", "cross", colours.RED, Lines(scene.fixes), size + 1.5)),
    ]
    return [
        layer._replace(
            lines=Lines(scene.fixes[own]), time=fixes["time"][own], tips={"weight": fixes["weight"][own]}
        )
        for own, layer in kinds
        if own.any()
    ]


def study_layers(scenes: Sequence[Scene]) -> list[Layer]:
    """Every path in its animal's colour, with a dot at its end. Small ranges lie over wide ones."""
    paths, ends = [], []
    for number, scene in sorted(enumerate(scenes), key=lambda pair: -pair[1].path.std()):
        colour = colours.ANIMALS[number % len(colours.ANIMALS)]
        paths.append(Layer("", "line", colour, Lines(scene.path, scene.breaks), size=1.5, animal=number))
        ends.append(Layer("", "dot", colour, Lines(scene.path[-1:]), size=9, depth=Depth.TOP, animal=number))
    return [*barrier_layers(scenes), *paths, *ends]


def _crowding(lines: Lines, scene: Scene) -> float:
    view = scene.view
    return float(np.nansum(np.abs(np.diff(lines.broken()))) / max(view.width, view.height) / _CROWDED)
