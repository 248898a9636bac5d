"""The layers that show behaviour, trips, stays and areas on an animal's map."""

from collections.abc import Iterator

import numpy as np

from truepath.analysis.behaviour import STATES
from truepath.arrays import Columns, Flags, Floats, Points
from truepath.earth.sheets import Lines
from truepath.outputs.answers import Outline, state_numbers
from truepath.outputs.figures import colours
from truepath.outputs.figures.layers import Depth, Layer
from truepath.outputs.figures.scene import Scene
from truepath.wording import shortened

_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 49))


def answer_layers(scene: Scene) -> list[Layer]:
    answers, layers = scene.data.answers, list[Layer]()
    if len(scene.data.axes) == 1:
        return layers
    if answers.outlines is not None:
        layers += _areas(scene, answers.outlines)
    if answers.budget is not None:
        layers += _states(scene)
    if answers.trips is not None and answers.trip_counts is not None:
        layers += _trips(scene, answers.trips, answers.trip_counts)
    if answers.stays is not None and len(answers.stays["stay"]):
        layers += _stays(scene, answers.stays)
    return [layer for layer in layers if len(layer.lines.points)]


def _states(scene: Scene) -> Iterator[Layer]:
    """Rest has no length to colour, so it is drawn as dots."""
    state, time = state_numbers(scene.data.path["state"]), scene.data.path["time"]
    for number in reversed(range(len(STATES))):
        label, colour, own = STATES[number].capitalize(), colours.STATES[number], state == number
        if number:
            yield _along(scene, own, Layer(label, "line", colour, Lines(scene.path), 1.8))
        else:
            yield Layer(label, "dot", colour, Lines(scene.path[own]), 5, depth=Depth.TOP, time=time[own])


def _along(scene: Scene, own: Flags, looks: Layer) -> Layer:
    """The path's steps that start from these points."""
    joined = own[:-1].copy()
    joined[scene.breaks - 1] = False
    rows = np.flatnonzero(np.append(joined, False) | np.append(False, joined))
    lines = Lines(scene.path[rows], np.flatnonzero(~joined[rows[:-1]]) + 1)
    return looks._replace(lines=lines, time=scene.data.path["time"][rows])


def _trips(scene: Scene, trips: Columns, counts: Columns) -> Iterator[Layer]:
    home = _places(scene, counts, "home_")
    yield Layer("Home", "line", colours.INK, _circles(scene, home, counts["radius"]), 1.6, 1, Depth.TOP, True)
    if len(trips["trip"]):
        time, farthest = scene.data.path["time"], _places(scene, trips, "farthest_")
        firsts, ends = np.searchsorted(time, trips["start"]), np.searchsorted(time, trips["end"], "right")
        turned = trips["start"].copy()
        for row in np.flatnonzero(firsts < ends):
            own = slice(firsts[row], ends[row])
            turned[row] = time[own][np.abs(scene.path[own] - farthest[row]).argmin()]
        looks = Layer("Far point of a trip", "dot", colours.TRIP, Lines(farthest), 9, depth=Depth.TOP)
        yield looks._replace(time=turned, tips={name: trips[name] for name in ("trip", "hours", "chance")})


def _stays(scene: Scene, stays: Columns) -> Iterator[Layer]:
    centres, middle = _places(scene, stays), stays["arrival"] + (stays["departure"] - stays["arrival"]) / 2
    looks = Layer("Stay", "ring", colours.STAY, Lines(centres), 10, depth=Depth.TOP)
    yield looks._replace(
        time=middle, tips={name: stays[name] for name in ("stay", "site", "hours", "chance")}
    )


def _areas(scene: Scene, outlines: list[Outline]) -> Iterator[Layer]:
    """A few areas each get a colour and a place in the key. The prefix keeps their names apart from ours."""
    named = len(outlines) <= len(colours.AREAS)
    for number, (name, *parts) in enumerate(outlines):
        label, colour = f"Area: {shortened(name)}" if named else "Areas", colours.AREAS[number * named]
        rings, edges = (Lines.of([_projected(scene, *line.T) for line in lines]) for lines in parts)
        yield Layer(label, "area", colour, rings, opacity=0.22, depth=Depth.SHADING)
        yield Layer("", "line", colour, edges, depth=Depth.SHADING)


def _places(scene: Scene, columns: Columns, prefix: str = "") -> Points:
    east, north = (columns[prefix + name] for name in scene.data.axes)
    return _projected(scene, scene.sheet.nearby(east) if scene.sheet else east, north)


def _projected(scene: Scene, east: Floats, north: Floats) -> Points:
    return scene.sheet.project(east, north) if scene.sheet else east + 1j * north


def _circles(scene: Scene, centres: Points, radii: Floats) -> Lines:
    stretch = scene.sheet.stretch if scene.sheet else lambda _: 1.0
    return Lines.of([at + radius * stretch(at) * _CIRCLE for at, radius in zip(centres, radii, strict=True)])
