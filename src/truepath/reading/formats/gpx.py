"""GPX: the track points of a file, or its waypoints if it has no track."""

from xml.parsers import expat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from truepath.errors import InputError
from truepath.reading.options import ReadOptions
from truepath.reading.table import Table

_HEADERS = {"time": "time", "lon": "lon", "lat": "lat", "hdop": "hdop", "sat": "satellites", "fix": "fix"}
_OPTIONAL = ("hdop", "satellites", "fix")


def read_gpx(name: str, data: bytes, options: ReadOptions) -> Table:
    parser = expat.ParserCreate(namespace_separator=" ")
    points: dict[str, list[dict[str, str]]] = {"trkpt": [], "wpt": [], "rtept": []}
    open_points: list[dict[str, str]] = []
    words: list[str] = []
    track = {"track": ""}
    parents: list[str] = []

    def start(element: str, attributes: dict[str, str]) -> None:
        tag = element.rpartition(" ")[2]
        parents.append(tag)
        words.clear()
        if tag in points:
            open_points.append({**attributes, **track, "line": str(parser.CurrentLineNumber)})

    def end(_: str) -> None:
        tag = parents.pop()
        if tag in points:
            points[tag].append(open_points.pop())
        elif open_points and tag in _HEADERS:
            open_points[-1][tag] = "".join(words)
        elif tag == "name" and parents[-1:] == ["trk"]:
            track["track"] = "".join(words)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = words.append
    try:
        parser.Parse(data.lstrip(), True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise InputError(f"{name} is a damaged GPX file ({error}). Export it again.") from error
    found = points["trkpt"] or points["wpt"] or points["rtept"]
    # Loggers start a new track at each outing, so a track's name is the animal's only with `--id track`.
    headers = {**_HEADERS, "track": "track"}
    columns = {header: pa.array([p.get(tag) for p in found], pa.string()) for tag, header in headers.items()}
    columns["fix"] = pc.replace_substring(columns["fix"], "none", "no fix")
    columns = {
        h: column for h, column in columns.items() if h not in _OPTIONAL or column.null_count < len(found)
    }
    columns["sensor"] = pa.repeat("gps", len(found))
    return Table(name, list(columns), columns, np.array([int(p["line"]) for p in found], np.int64), options)
