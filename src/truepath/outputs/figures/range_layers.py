"""Ranges as layers of a map, for the report and for matplotlib."""

from collections.abc import Sequence

import numpy as np

from truepath.analysis.ranges.estimate import Range
from truepath.arrays import Floats, Points
from truepath.earth.sheets import Lines, Sheet
from truepath.outputs.figures import colours
from truepath.outputs.figures.layers import MOST_BARRIERS, Depth, Layer, barred_layer
from truepath.outputs.thinning import MOST_POINTS

OPACITY = 0.22  # of each contour. Those of one range add up towards its core.


def outlines(own: Range, detail: float = 0.0) -> list[Lines]:
    """For each level, its rings as longitude + i·latitude, or x + i·y."""
    return [Lines.rings_of(each) for each in own.polygons(detail)]


def on_sheet(lines: Lines, sheet: Sheet | None) -> Lines:
    lon, lat = lines.points.real, lines.points.imag
    return lines._replace(points=sheet.project(sheet.nearby(lon), lat)) if sheet else lines


def contour_layers(doubted: bool, lines: Lines, colour: str) -> list[Layer]:
    """A fill and its edge, which is dashed for a range in doubt."""
    return [
        Layer("", "area", colour, lines, opacity=OPACITY, depth=Depth.SHADING),
        Layer("", "dashes" if doubted else "line", colour, lines),
    ]


def barrier_about(ranges: Sequence[Range], sheet: Sheet | None, reach: float) -> list[Layer]:
    """A user's barrier, within this distance of the widest ranges. The built-in shore is on every map."""
    widest = sorted((each for each in ranges if each.contours), key=lambda each: -each.contours[-1].area)
    sources = [each.source for each in widest if each.source and each.source.barrier][:MOST_BARRIERS]
    if not (barrier := sources and sources[0].barrier and sources[0].barrier.polygons):
        return []

    def project(east: Floats, north: Floats) -> Points:
        return on_sheet(Lines(east + 1j * north), sheet).points

    east, north = np.hstack([each.chart.coordinates(np.zeros(1, complex)) for each in sources])
    rings = barrier.outline(east, north, reach, project, MOST_POINTS)
    return [barred_layer(rings)] if len(rings.points) else []


def own_range_layers(ranges: Sequence[Range], sheet: Sheet | None, detail: float) -> list[Layer]:
    """One animal's home ranges, as outlines over its track. A selection of times keeps the windows in it."""
    layers = []
    for own in ranges:
        for level, lines in zip(own.levels, outlines(own, detail), strict=True):
            core = level < own.levels[-1]
            label = f"{100 * level:g}% {'core' if core else 'home range'}"
            middle = np.full(len(lines.points), own.ends[0] + (own.ends[1] - own.ends[0]) / 2)
            looks = Layer(label, "dashes" if own.doubted else "line", colours.RANGE, on_sheet(lines, sheet))
            layers.append(
                looks._replace(
                    size=2.6 if core else 1.4,
                    depth=Depth.SHORE,
                    halo=True,
                    time=middle if len(ranges) > 1 else None,
                )
            )
    return layers
