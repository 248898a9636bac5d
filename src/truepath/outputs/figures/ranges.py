"""A map of ranges, for a paper."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from truepath.analysis.ranges.estimate import Range
from truepath.arrays import Floats, Points
from truepath.earth.equal_area import RADIUS
from truepath.earth.sheets import Lines, Sheet
from truepath.errors import InputError
from truepath.outputs.figures.colours import ANIMALS, INK
from truepath.outputs.figures.fonts import make_legible
from truepath.outputs.figures.maps import WIDTH, draw_layers
from truepath.outputs.figures.picture import Picture
from truepath.outputs.figures.range_layers import OPACITY, barrier_about, contour_layers, on_sheet, outlines
from truepath.outputs.figures.scene import Box, plane
from truepath.outputs.figures.style import house_style
from truepath.outputs.files import atomic_write

# An outline may be off by this share of the map, but by no more than this share of its own size.
_FINEST, _COARSEST = 5e-4, 0.03


@house_style
def range_map(ranges: Sequence[Range]) -> Figure:
    """Each animal has a colour, or for one animal each window. A range in doubt has a dashed outline."""
    if not (drawn := [each for each in ranges if each.contours]):
        raise InputError("No animal has a range, so there is no map to draw.")
    contours = [outlines(each, detail) for each, detail in zip(drawn, _details(drawn), strict=True)]
    focus, sheet = np.concatenate([lines.points for own in contours for lines in own]), None
    if drawn[0].source and drawn[0].source.chart.earth:
        sheet = Sheet.around(*plane(focus))
    focus = on_sheet(Lines(focus), sheet).points

    by_window = len(drawn) > 1 and len({each.id for each in drawn}) == 1
    names = [_start_of(each) if by_window else each.id for each in drawn]
    colours = {name: ANIMALS[number % len(ANIMALS)] for number, name in enumerate(dict.fromkeys(names))}
    # Those that look alike are one layer, since each layer has a fixed cost to draw.
    alike: dict[tuple[str, bool, int], list[Points]] = {}
    for each, name, own in zip(drawn, names, contours, strict=True):
        for level, lines in enumerate(own):
            alike.setdefault((colours[name], each.doubted, level), []).extend(lines.pieces())
    layers = []
    for (colour, doubted, _), rings in alike.items():
        layers += contour_layers(doubted, on_sheet(Lines.of(rings), sheet), colour)

    view = Box.around(focus)
    shape = float(np.clip(view.height / view.width, 0.5, 1.1))
    named = len(colours) <= len(ANIMALS)
    height = (WIDTH - 0.6) * shape + 0.9 + 0.2 * math.ceil(len(colours) / 5) * named
    figure = Picture(figsize=(WIDTH, height), facecolor="white")
    axes = figure.subplots()
    axes.set(facecolor="white", **({} if sheet else {"xlabel": "x", "ylabel": "y"}))
    view = view.shaped(shape)
    barred = barrier_about(drawn, sheet, math.hypot(view.width, view.height))
    ground = draw_layers(axes, sheet, focus, view, [*barred, *layers])
    key = _key(drawn) | ground
    axes.legend(key.values(), key, loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0)
    if named:
        swatches = [Patch(facecolor=(colour, 2 * OPACITY), edgecolor=colour) for colour in colours.values()]
        columns = int(np.clip(75 // (max(map(len, colours)) + 6), 1, 5))
        make_legible(
            *figure.legend(swatches, list(colours), loc="outside lower center", ncols=columns).get_texts()
        )
    return figure


@house_style
def save_range_maps(ranges: Sequence[Range], path: Path) -> None:
    """A PDF with a page for each kind of range."""
    kinds = dict.fromkeys(each.kind for each in ranges if each.contours)
    with atomic_write(path) as scratch, PdfPages(scratch, metadata={"CreationDate": None}) as pages:
        for group in [[each for each in ranges if each.kind == kind] for kind in kinds] or [list(ranges)]:
            pages.savefig(range_map(group))


def _details(ranges: Sequence[Range]) -> Floats:
    """For `outlines`: the further apart the ranges are, the less of each can be seen."""
    centres = np.hstack([each.source.chart.ground(np.zeros(1, complex)) for each in ranges if each.source])
    apart = np.ptp(centres, axis=1).max() * (RADIUS if len(centres) == 3 else 1.0)
    sizes = np.sqrt([each.contours[-1].area for each in ranges])
    with np.errstate(divide="ignore"):
        return np.asarray(np.minimum(_FINEST * max(apart, sizes.max()) / sizes, _COARSEST))


def _start_of(own: Range) -> str:
    start = own.ends[0]
    return f"From {np.datetime_as_string(start, 'auto')}" if own.ends.dtype.kind == "M" else f"From {start:g}"


def _key(ranges: Sequence[Range]) -> dict[str, Patch]:
    kind, levels = ranges[0].kind, ranges[0].levels
    key = {
        f"{100 * level:g}% {kind}": Patch(
            facecolor=(INK, 1 - (1 - OPACITY) ** depth), edgecolor=INK, linewidth=0.6
        )
        for depth, level in enumerate(reversed(levels), start=1)
    }
    if any(each.doubted for each in ranges):
        key["Not one settled range"] = Patch(
            facecolor="none", edgecolor=INK, linewidth=0.6, linestyle=(0, (5, 3))
        )
    return key
