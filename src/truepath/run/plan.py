"""A run before any fitting: its input, read and checked, and cut into jobs."""

import hashlib
import platform
import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import pandas as pd
import pyarrow as pa

from truepath.analysis.areas import Areas
from truepath.analysis.barriers import barrier_of
from truepath.analysis.groups import check_areas, membership
from truepath.analysis.proximity import check_crowding
from truepath.analysis.resolution import Scales
from truepath.analysis.times import Asked, check_size
from truepath.analysis.windows import SOLAR
from truepath.catalogue import Settings
from truepath.earth.maps import check_projection
from truepath.errors import InputError
from truepath.limits import MAX_DRAWS
from truepath.outputs.gis import check_gis
from truepath.outputs.movehmm import Layout
from truepath.outputs.rasters import check_rasters
from truepath.reading import Reading, Source, read_rows
from truepath.run.jobs import Job, method_for
from truepath.sources import checksum
from truepath.tracks import Animal, animals_of
from truepath.tracks.clock import Clock, stamps_of
from truepath.tracks.lengths import length_of
lazy from truepath.analysis.homes import home_of
lazy from truepath.outputs.report.tiles import origin_of
lazy from truepath.run.folder import Draft, publishing

# Those on which a result depends.
_PACKAGES = ("truepath", "numba", "numpy", "pandas", "pyproj", "scipy")


@dataclass(frozen=True)
class Plan:
    settings: Settings
    reading_options: Mapping[str, Any]
    reading: Reading
    fixes: pd.DataFrame
    checksums: Mapping[Path, str]  # of the inputs, as they were when read

    @classmethod
    def of(cls, source: Source, settings: Settings, options: Mapping[str, Any]) -> Self:
        method_for(settings)
        _check(settings)
        try:
            reading = read_rows(source, **options)
        except InputError as error:
            if settings.at is not None and re.search("has no column .* for --(time|date|id)", str(error)):
                raise InputError(f"{error} For the table of --at, use --at-time and --at-id.") from error
            raise
        # Reading takes three times the memory that the fixes need, and the allocator would keep it.
        if reading.files:
            pa.default_memory_pool().release_unused()
        inputs = filter(Path.is_file, [*reading.files, *settings.files().values()])
        checksums = {each: checksum(each) for each in inputs}
        fixes = reading.usable_fixes()
        # A barrier that cannot be read is refused before any fitting.
        if barrier := barrier_of(settings, list(fixes.columns)):
            _ = barrier.parts
        return cls(settings, options, reading, fixes, checksums)

    def asking(self, **changes: Any) -> Self:
        """The same fixes, with other questions."""
        plan = replace(self, settings=replace(self.settings, **changes))
        _check(plan.settings)
        vars(plan)["animals"] = self.animals
        if changes.get("resolution") is changes.get("window") is None:
            vars(plan)["scales"] = self.scales
        return plan

    @cached_property
    def animals(self) -> list[Animal]:
        return list(animals_of(self.fixes))

    @cached_property
    def scales(self) -> Scales:
        given = self.settings
        scales = Scales.of(self.animals, given.resolution, given.window, given.gap, given.local_time)
        if given.ranges and scales.periods and scales.periods.zone == SOLAR:
            raise InputError("Ranges need windows that all animals share. Give --local-time a zone instead.")
        return scales

    @cached_property
    def asked(self) -> Asked | None:
        """A file's dates are read as the fixes' are. So are its unnamed columns, if it has the same."""
        settings = self.settings
        if (table := settings.at) is None:
            return None
        options = self.reading_options if "at" in settings.files() else {}
        own: dict[str, str | None] = {"id": settings.at_id} if settings.at_id else {}
        if settings.at_time or settings.at_date:
            own |= {"time": settings.at_time, "date": settings.at_date}
        times, ids = stamps_of(self.fixes["time"].iloc[:1]), [animal.id for animal in self.animals]
        for shared in (("id", "time", "date"), ("id",), ("time", "date"), ()):
            try:
                given = {name: options.get(name) for name in ("date_order", "time_zone", *shared)}
                return Asked.read(table, times, ids, **given | own)
            except InputError as error:
                fault = str(error)
        raise InputError(re.sub(r"--(id|time|date)(?![\w-])", r"--at-\1", fault))

    def jobs(self) -> list[Job]:
        """A job for each animal, in the order of the fixes. A run that cannot be finished is refused here."""
        settings, asked = self._with_places(), self.asked
        jobs = [
            Job(each, settings, self.scales, asked.times(each.id) if asked else None) for each in self.animals
        ]
        rows = sum(job.positions for job in jobs)
        check_size(max(settings.draws, 1) * rows)
        if {"gpkg", "geojson"}.intersection(settings.export):
            check_gis(self.fixes.columns, rows, "geojson" in settings.export)
        if "geotiff" in settings.export:
            check_rasters(2 * len(jobs))
        if settings.ranges and "lon" not in self.fixes and "y" not in self.fixes:
            raise InputError("A range needs two coordinates, and these fixes have only x.")
        if settings.encounters is not None:
            check_crowding(self.animals, self.scales.resolution, length_of(settings.encounters))
        if settings.by is not None:
            groups = membership(self.reading.traits_of([each.id for each in self.animals]), settings.by)
            check_areas(groups.nunique(), len(settings.areas.names) if settings.areas else 0)
        if settings.out_crs is not None:
            check_projection(settings.out_crs, "lon" in self.fixes)
        if "movehmm" in settings.export:
            Layout.of(self.fixes, settings.step, settings.blank_beyond)
        return jobs

    def _with_places(self) -> Settings:
        """The settings, with the home as coordinates and the areas read, once for all the animals."""
        given, home, areas = self.settings, None, None
        lengths = given.radius, given.reach, given.stay_radius
        radius, reach, _ = (each if each is None else length_of(each) for each in lengths)
        if radius and reach and reach < radius:
            raise InputError(
                f"A trip's reach, {given.reach}, cannot be less than the radius, {given.radius}."
            )
        if given.least is not None:
            Clock.of(self.animals[0].stamps).span(given.least)
        if given.home is not None:
            home = home_of(given.home, self.animals, given.gap)
        if given.areas is not None:
            if "lon" not in self.fixes and "y" not in self.fixes:
                raise InputError("An area needs two coordinates, and these fixes have only x.")
            source = given.files().get("areas", given.areas)
            areas = Areas.of(source, given.area_name, "lon" in self.fixes)
            check_size(len(areas.names) * len(self.animals))
        return replace(given, home=home, areas=areas)

    def facts(self) -> dict[str, Any]:
        inputs = {path.as_posix(): digest for path, digest in self.checksums.items()}
        if not self.reading.files:
            hashes = pd.util.hash_pandas_object(self.fixes, index=False).to_numpy()
            inputs["the table of fixes"] = f"sha256:{hashlib.sha256(hashes.tobytes()).hexdigest()}"
        reading = {
            name: "a table" if isinstance(value, pd.DataFrame) else value
            for name, value in self.reading_options.items()
        }
        return {
            "versions": {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}},
            "settings": self.settings.recorded(),
            "reading": reading,
            "inputs": inputs,
        }

    def publishing(self, folder: Path) -> AbstractContextManager[Draft]:
        return publishing(folder, self.settings.outputs(), list(self.checksums), self.facts())


def _check(settings: Settings) -> None:
    if not 0 <= settings.draws <= MAX_DRAWS:
        raise InputError(f"The number of draws must be from 1 to {MAX_DRAWS:,}, not {settings.draws:,}.")
    if settings.tiles is not None:
        origin_of(settings.tiles)
