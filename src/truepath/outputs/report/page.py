"""The page itself, from the tables of a run."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np
import pandas as pd

from truepath.arrays import Columns
from truepath.catalogue import Settings
from truepath.outputs.figures import colours
from truepath.outputs.files import atomic_write
from truepath.outputs.plot_data import LOW_WEIGHT, PlotData
from truepath.outputs.report import drawings, numbers
from truepath.outputs.report.answers import answers_on
from truepath.outputs.report.methods import MEANINGS, Methods, references
from truepath.outputs.report.summary import by_message, was_fitted
from truepath.outputs.report.tiles import origin_of

_HERE = Path(__file__).parent
_SCRIPTS = ("unpack", "surface", "marks", "axes", "charts", "tiles", "maps", "animal", "page")


class Contents(NamedTuple):
    animals: pd.DataFrame
    parameters: pd.DataFrame
    drawn: Iterable[tuple[PlotData, Columns]]  # each fitted animal's plot data and checks, one at a time
    settings: Settings
    facts: Mapping[str, Any]  # as in run.json
    reading: str = ""  # the account of what was read
    left_out: Mapping[str, int] = {}  # rows of input, by reason
    comparisons: Mapping[str, Any] = {}  # the values of the sections on ranges, encounters and groups
    remarks: Sequence[str] = ()  # that belong to no one animal


def write_report(contents: Contents, path: str | Path) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(counted=numbers.counted, commas="{:,}".format)
    page = environment.get_template("page.html").stream(
        _values(contents),
        colours=colours.BY_NAME,
        palette=colours.ANIMALS,
        scripts=[(_HERE / "scripts" / f"{name}.js").read_text("utf-8") for name in _SCRIPTS],
    )
    with atomic_write(path) as scratch:
        page.dump(str(scratch), encoding="utf-8", errors="replace")


def _values(contents: Contents) -> dict[str, Any]:
    table, facts = contents.animals, contents.facts
    fitted = table[table["status"] == "ok"]
    tiles = contents.settings.tiles
    share = drawings.share_of_points(len(fitted))
    drawn = [(data.thinned(share), checks) for data, checks in contents.drawn]
    tracks = [data for data, _ in drawn]
    atlas = drawings.Atlas(bool(tiles))
    overview = drawings.overview(tracks, atlas) if len(drawn) > 1 and len(tracks[0].axes) > 1 else None
    ranges = contents.comparisons.get("ranges", {}).get("drawn", [])
    rows = {row["id"]: row for row in table.to_dict("records")}
    parameters = numbers.parameters_of(contents.parameters)
    metrics = numbers.metrics_of(fitted, tracks[0].length_unit, tracks[0].time_unit)
    errors = numbers.lengths_beside([each.usual_error for each in tracks], fitted, tracks[0].length_unit)
    for number, (data, checks) in enumerate(drawn):
        rows[data.id] |= _about(data) | {
            "number": number,
            "metrics": metrics[number],
            "usual_error": errors[number],
            "parameters": parameters[data.id],
            "answers": answers_on(data, len(drawn)),
            "drawing": drawings.animal(data, checks, atlas, [own for own in ranges if own.id == data.id]),
        }
    resolution = numbers.duration(fitted["resolution"].iloc[0], tracks[0].time_unit)
    paragraphs = Methods(
        table, contents.parameters, tracks, contents.settings, contents.left_out
    ).paragraphs()
    return {
        "animals": list(rows.values()),
        "fixes_fitted": table.loc[was_fitted(table), "fixes"].tolist(),
        "drawn": [rows[data.id] for data in tracks],
        "attention": by_message(list(rows.values())),
        "remarks": contents.remarks,
        "left_out": contents.left_out,
        "overview": overview,
        "range_map": drawings.range_overview(tracks, ranges, atlas),
        "sheets": atlas.sheets(),
        "low_weight": LOW_WEIGHT,
        "tiles": tiles,
        "tile_origin": origin_of(tiles) if tiles else "",
        "resolution": resolution,
        "meanings": MEANINGS,
        "methods": paragraphs,
        "references": references(paragraphs),
        "facts": facts,
        "drawn_with": {"basemap-data": version("basemap-data")},
        "reading": contents.reading,
        "comparisons": contents.comparisons,
    }


def _about(data: PlotData) -> dict[str, Any]:
    first, last = data.path["time"][[0, -1]]
    if data.time_unit == "h":
        period = " to ".join(dict.fromkeys(np.datetime_as_string([first, last], "D")))
        length = numbers.duration((last - first) / np.timedelta64(1, "h"))
    else:
        period, length = f"time {first:g} to {last:g}", numbers.number(last - first)
    return {"data": data, "period": period, "length": length}
