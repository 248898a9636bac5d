"""What each fix says about its own error, in metres, and only in the columns that some fix informs."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from truepath.arrays import Flags, Floats, Integers
from truepath.errors import InputError
from truepath.reading.cells import Labels
from truepath.reading.columns import names, sensors
from truepath.reading.columns.positions import Positions
from truepath.reading.columns.sensors import ARGOS, CLASS_LABELS, FASTLOC, GPS, LIGHT, OTHER, UNKNOWN, Grades
from truepath.reading.options import SENSORS
from truepath.reading.table import Table

NUMBER_COLUMNS = ("semi_major", "semi_minor", "orientation", "hdop", "satellites", "sd_east", "sd_north")
_ELLIPSE, _SDS = NUMBER_COLUMNS[:3], NUMBER_COLUMNS[-2:]
# The mean length of a degree of latitude. It is within 0.6% everywhere, far closer than any stated SD.
_DEGREE = 111_195.0
# Tags write 0 for unknown, but Argos does state ellipses with no width.
_MAY_BE_ZERO = ("semi_major", "semi_minor", "var_minor", "bad_satellites")
_SIGNED = ("orientation", "covariance", "correlation", "log_sd_east", "log_sd_north")
_FEWEST_TO_CHECK = 8


class _Stated(dict[str, Floats]):
    """The numbers under each role, read when first asked for. A row takes the best column that it fills."""

    def __init__(self, table: Table) -> None:
        self.table, self.headers = table, list[str]()

    def __missing__(self, role: str) -> Floats:
        return self.load(role, lambda header, _: names.metres_per_unit(header))

    def load(self, role: str, unit: Callable[[str, Floats], Floats | float]) -> Floats:
        """`unit` gives the factor on a column, from its header and values."""
        self[role] = found = np.full(len(self.table), np.nan)
        for header in self.table.candidates(role):
            values = self.table.numbers(header)
            if role not in _SIGNED:
                values[values < 0 if role in _MAY_BE_ZERO else values <= 0] = np.nan
            if (np.isnan(found) & ~np.isnan(values)).any():
                _fill(found, values * unit(header, values))
                self.headers.append(header)
        return found

    def positive(self, role: str) -> Flags:
        return self[role] > 0 if self.gives(role) else np.zeros(len(self.table), bool)

    def gives(self, *roles: str) -> bool:
        """Whether some row fills each of these roles."""
        return all((role in self or self.table.candidates(role)) and _informs(self[role]) for role in roles)


def error_columns(table: Table, grades: Grades, place: Positions) -> tuple[dict[str, Any], Integers]:
    """The columns from `sensor` to `sd_north`, and each row's place in SENSORS."""
    stated = _Stated(table)
    if stated.gives("var_major", "var_minor"):
        # ctmm's variances along the axes of an Argos ellipse. To other fixes it gives circles.
        oval = stated["var_major"] != stated["var_minor"]
        for axis in ("major", "minor"):
            _fill(stated[f"semi_{axis}"], np.where(oval, np.sqrt(2 * stated[f"var_{axis}"]), np.nan))
    if grades.class_header:
        _fill(stated["satellites"], grades.satellites)
    if stated.gives("satellites", "bad_satellites"):
        stated["satellites"] = np.maximum(stated["satellites"] - np.nan_to_num(stated["bad_satellites"]), 1)
    has_ellipse = stated.positive("semi_major")
    sensor = sensors.completed(
        table, grades, has_ellipse, stated.positive("hdop") | stated.positive("satellites")
    )

    # On an Argos row, SMRU's HDOP is another quantity. On a GPS row, an ellipse is that of the relaying pass.
    satellite_fix = (sensor == GPS) | (sensor == FASTLOC)
    for role in filter(stated.gives, ("hdop", "satellites")):
        stated[role][~satellite_fix] = np.nan
    # Without an ellipse, an orientation is the tag's.
    for role in filter(stated.gives, _ELLIPSE):
        stated[role][satellite_fix | np.isnan(stated["semi_major"])] = np.nan
    _add_sds(stated, sensor, place)
    if stated.gives("covariance") or stated.gives("correlation"):
        drawn = _add_ellipses(stated, ~satellite_fix)
        sensor[drawn & (sensor == UNKNOWN)] = OTHER  # An ellipse alone would be taken for Argos's.
    _add_radii(stated, sensor)

    kinds = [SENSORS[code] for code in np.flatnonzero(np.bincount(sensor[~place.failed])) if code != UNKNOWN]
    table.note("sensor", grades.headers, ", ".join(kinds) or "not stated")
    used = sorted(stated.headers, key=list(table.columns).index)
    table.note("error", [*filter(None, [grades.class_header]), *used])
    labels = {
        "sensor": Labels(list(SENSORS), sensor),
        "class": Labels(list(CLASS_LABELS), grades.argos_class),
    }
    columns = {name: column.column() for name, column in labels.items() if column.codes.any()}
    return columns | {name: stated[name] for name in NUMBER_COLUMNS if stated.gives(name)}, sensor


def _add_sds(stated: _Stated, sensor: Integers, place: Positions) -> None:
    """SDs in metres, from SDs in any unit, from variances, or from crawl's logarithms."""
    for side in ("east", "north"):
        role = f"sd_{side}"
        if stated.table.candidates(role):
            stated.load(role, partial(_sd_unit, stated.table, sensor, place, side))
        if stated.gives(f"var_{side}"):
            _fill(stated[role], np.where(stated["semi_major"] > 0, np.nan, np.sqrt(stated[f"var_{side}"])))
        if stated.gives(f"log_{role}"):
            _fill(stated[role], np.exp(stated[f"log_{role}"].clip(-20, 20)))


def _sd_unit(
    table: Table, sensor: Integers, place: Positions, side: str, header: str, sd: Floats
) -> Floats | float:
    """The metres in one unit of each SD."""
    unit, lat = table.options.sd_unit or names.stated_unit(header), place.coordinates.get("lat")
    if unit == "degrees" and lat is None:
        raise InputError(f"{table.name}: SDs in degrees need longitude and latitude, or a --crs.")
    # truepath's own columns are in metres.
    if lat is None or unit in names.METRES_PER_UNIT or (not unit and names.key(header) == f"sd{side}"):
        return names.METRES_PER_UNIT.get(unit, 1.0)
    degree = _DEGREE * (np.cos(np.radians(lat.clip(-90, 90))) if side == "east" else 1)
    return np.where(unit == "degrees" or _in_degrees(table, header, sd, sensor, place), degree, 1.0)


def _in_degrees(table: Table, header: str, sd: Floats, sensor: Integers, place: Positions) -> Flags:
    """Which SDs are in degrees, by the source's convention. It asks where the track belies that."""
    key = names.key(names.without_remark(header))
    # aniMotum's x.sd and y.sd are in the unit of the coordinates, for light-level fixes.
    animotum = key in ("xsd", "ysd") and not place.projected
    degrees: Flags = (animotum & (sensor == LIGHT)) | bool(re.match("(sd|se|err|error)*(lon|lat)", key))
    rows = ~np.isnan(sd + place.coordinates["lat"]) & ~place.failed
    if not rows.any():
        return degrees
    rows &= degrees if (degrees & rows).any() else ~degrees
    usual, north = np.median(sd[rows]), _DEGREE * place.coordinates["lat"][rows]
    enough = len(north) >= _FEWEST_TO_CHECK
    if degrees[rows].any():
        if usual >= 2000:
            return np.zeros_like(degrees)  # As kilometres too, this would be no position at all.
        extent = np.ptp(np.quantile(north, [0.05, 0.95]))
        if usual < 45 and not (enough and 0 < 30 * extent < usual * _DEGREE):
            return degrees
    else:
        scatter = np.median(np.abs(np.diff(north, 2))) if enough and (sensor[rows] == LIGHT).all() else 0
        if usual > max(scatter / 200, 0.005):
            return degrees
    doubt = "large for degrees" if degrees[rows].any() else "small for metres"
    problem = f"is too {doubt} on this track. Give the unit, with --sd-unit m, km or degrees."
    raise InputError(table.fault(int(np.where(rows, abs(sd - usual), np.inf).argmin()), header, problem))


def _add_ellipses(stated: _Stated, among: Flags) -> Flags:
    """Ellipses of √2 SD from the two SDs and their covariance or correlation. Gives the rows that got one."""
    east, north = (stated[role].clip(max=1e9) for role in _SDS)
    cross = np.where(
        np.isnan(stated["covariance"]), stated["correlation"] * east * north, stated["covariance"]
    )
    drawn: Flags = among & np.isnan(stated["semi_major"]) & (np.abs(cross) < east * north)
    east, north, cross = east[drawn] ** 2, north[drawn] ** 2, cross[drawn]
    # The eigenvalues of the covariance matrix are half of total ± spread.
    total, spread = east + north, np.hypot(north - east, 2 * cross)
    stated["semi_major"][drawn] = np.sqrt(total + spread)
    stated["semi_minor"][drawn] = np.sqrt(np.maximum(total - spread, 0))
    stated["orientation"][drawn] = np.degrees(np.arctan2(2 * cross, north - east)) / 2 % 180
    return drawn


def _add_radii(stated: _Stated, sensor: Integers) -> None:
    """An Argos error radius becomes a circle, and any other accuracy an SD."""
    for role in filter(stated.gives, ("doppler_radius", "accuracy")):
        radius = np.where(np.isnan(stated["semi_major"]), stated[role], np.nan)
        circle = (sensor == ARGOS) & (radius > 0)
        for axis, value in zip(_ELLIPSE, (radius[circle], radius[circle], 0), strict=True):
            stated[axis][circle] = value
        if role == "accuracy":
            # Unless its percentile is given, it is taken as the root mean square distance, which is √2 SD.
            sds = np.full(len(radius), np.sqrt(2))
            if stated.gives("percentile"):
                known = (stated["percentile"] > 1) & (stated["percentile"] < 100)
                sds[known] = np.sqrt(-2 * np.log1p(-stated["percentile"][known] / 100))
            for side in _SDS:
                _fill(stated[side], np.where(circle, np.nan, radius / sds))


def _informs(values: Floats) -> bool:
    return not np.isnan(values).all()


def _fill(values: Floats, others: Floats) -> None:
    np.copyto(values, others, where=np.isnan(values))
