"""The outputs that are not tables. Each takes the study and a path. Figures are imported on use."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from truepath.analysis.study import Study
from truepath.outputs.formats import Parts, write_csv_parts
from truepath.outputs.gis import contour_layer, write_features, write_geojson, write_geopackage
from truepath.outputs.movehmm import Layout
from truepath.outputs.ranges import ranges_of
from truepath.outputs.rasters import write_geotiff
from truepath.outputs.tables import left_out
lazy from truepath.analysis.encounters import encounters_of
lazy from truepath.analysis.groups import groups_of
lazy from truepath.outputs.figures.checks import save_checks
lazy from truepath.outputs.figures.encounters import encounters as encounters_figure
lazy from truepath.outputs.figures.groups import groups as groups_figure
lazy from truepath.outputs.figures.ranges import save_range_maps
lazy from truepath.outputs.figures.style import save_figure
lazy from truepath.outputs.report.comparisons import comparisons
lazy from truepath.outputs.report.page import Contents, write_report


def report(study: Study, path: Path) -> None:
    checked = dict(study.parts("checks"))
    has_page = {name for name, _ in study.parts("plot_data")} & {
        name for name, _ in study.parts("parameters")
    }
    animals = study.table("animals")
    has_page &= set(animals.dropna(subset="resolution")["id"])
    animals.loc[(animals["status"] == "ok") & ~animals["id"].isin(has_page), "status"] = "not drawn"
    rows, account = study.reading.rows, study.reading.account()
    reasons = Counter(map(str, rows.loc[~rows["used"], "reason"])) + Counter(left_out(study))
    unchecked = {"check": np.array([])}
    pages = (
        (each, checked.get(name, unchecked)) for name, each in study.parts("plot_data") if name in has_page
    )
    parameters = study.table("parameters")
    contents = Contents(animals, parameters, pages, study.settings, study.facts(), account, reasons)
    write_report(contents._replace(comparisons=comparisons(study), remarks=study.remarks), path)


def checks(study: Study, path: Path) -> None:
    save_checks(study.table("checks"), path, study.units)


def encounters(study: Study, path: Path) -> None:
    save_figure(encounters_figure(study.once(encounters_of)), path)


def groups(study: Study, path: Path) -> None:
    save_figure(groups_figure(study.once(groups_of)), path)


def geopackage(study: Study, path: Path) -> None:
    write_geopackage(
        study.table("positions"),
        path,
        ranges=ranges_of(study) if study.settings.ranges else (),
        barrier=study.barrier,
    )


def geojson(study: Study, path: Path) -> None:
    write_geojson(study.table("positions"), path, path.stem, study.barrier)


def contours(study: Study, path: Path) -> None:
    write_features([contour_layer(ranges_of(study))], path)


def geotiff(study: Study, path: Path) -> None:
    write_geotiff(ranges_of(study), path)


def range_map(study: Study, path: Path) -> None:
    save_range_maps(ranges_of(study), path)


def movehmm(study: Study, path: Path) -> None:
    layout = Layout.of(study.fixes, study.settings.step, study.settings.blank_beyond)
    counts: dict[int, tuple[int, int]] = {}  # by part, since the parts are walked more than once

    def parts() -> Iterator[pd.DataFrame]:
        for number, part in enumerate(map(layout.table, study.stacked("draws"))):
            counts[number] = int(part["x"].isna().sum()), len(part)
            yield part

    write_csv_parts(Parts(parts), path)
    study.remark(layout.account(*map(sum, zip(*counts.values(), strict=True))))
