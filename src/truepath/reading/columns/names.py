"""The one table of column names. A new vendor is a line here.

Names are compared as keys: lower case, without spaces, punctuation or accents, so that `location-long`,
`location.long` and `Location Long` are one name. A name may carry the affixes of its role, such as `GPS`
before or `UTC` after, and a remark in brackets. Within a role, earlier names are preferred.
"""

import functools
import re
import unicodedata

_CREATURES = """
    bird seal turtle whale shark fish bat bear deer elk moose caribou wolf fox lion lynx cat dog cow sheep
    goat bison elephant penguin albatross gull goose duck eagle horse hyena leopard cheetah tiger jaguar
    puma cougar coyote boar reindeer zebra giraffe buffalo tortoise dolphin owl vulture stork crane swan
"""

_PARTS_OF_A_TRACK = (
    "burst|trip|segment|leg|bout|phase|season|stop|site|place|location|area|region|colony|cluster|event|fix"
)

NAMES = {
    # Columns that surely name the animal.
    "animal": (
        "individual_local_identifier ind_ident individual_id",  # Movebank
        "deploy_id ref",  # Wildlife Computers, SMRU
        "animal_id animal animal_name individual individual_name ind_id indiv organism_id",
        "individu_1 individ_1",  # A shapefile cuts Movebank's taxon and id to `individual` and one of these.
        "individuo individu individuum individ tier_id",
        " ".join(f"{creature}_id {creature}_name" for creature in _CREATURES.split()),
    ),
    # Columns that may name the animal, and must agree with each other and with the tag's.
    "label": (
        "individual_name_deployment_id",  # MoveApps
        "id name identity identifier local_identifier track_id track_name deployment_id deployment",
        "band band_id band_number ring ring_id ring_nr ring_number subject",
        "bird seal turtle whale shark",
    ),
    "tag": (
        "tag_local_identifier tag_ident tag_local tag_id tag tag_name tag_number tag_no",  # Movebank
        "tag_serial_number",  # e-obs
        "ptt ptt_id platform_id_no platform_id platform argos_id n_id device_ref",  # Argos
        "device_name device_id device_info_serial device_number",  # Lotek, Ornitela, UvA-BiTS
        "collar_id id_collar collar collar_name collar_code",  # Vectronic
        "collar_serial_number ats_serial_num ctn",  # ATS, Telonics
        "logger_id gps_number gps_id uuid serial_number serial",  # Ecotone, Druid, CTT
        "transmitter transmitter_id unit_id",
    ),
    # Columns that may hold a date, a time of day or both. Their contents tell which.
    "time": (
        "timestamp date_time date_and_time date_time_stamp",
        "loc_date location_date loc_date_time date_of_position date_de_loc d_date",  # CLS, SMRU
        "pass_date pass_time",  # Wildlife Computers
        "timestamp_of_fix yyyy_mm_dd_hh_mm_ss",  # e-obs, CTT
        "fix_date fix_time fix_date_time fix_timestamp acquisition_time acquisition_date",
        "acq_time",  # Vectronic
        "collecting_time collection_time",  # Druid
        "date time gmt utc local dt event_date position_time recorded_at posix posixct epoch unix_time",
        "date_yyyy_mm_dd date_dd_mm_yyyy date_mm_dd_yyyy time_hh_mm_ss time_of_day rtc_date rtc_time",
        "date_heure datum fecha dato heure uhrzeit zeit hora tid day hour t days hours seconds",
    ),
    "year": ("year yr yyyy",),
    "month": ("month mon",),
    "day": ("day",),
    "day_of_year": ("julian_day day_of_year doy yday jday",),  # ATS
    "hour": ("hour hr hh",),
    "minute": ("minute min mn",),
    "second": ("second sec ss",),
    "half_day": ("am_pm meridiem",),
    "time_zone": ("utc_offset gmt_offset time_zone tz",),
    "lon": (
        "location_long location_lon location_longitude longitude lon long lng loc_lon",
        "most_likely_longitude longitude1 long1 lon1",  # Wildlife Computers, Microwave Telemetry
        "lon_mean mean_lon lon_median long_median median_lon lon_50",  # SGAT, FLightR
        "longtitude longitud lengdegrad langengrad",
    ),
    "lat": (
        "location_lat location_latitude latitude lat loc_lat",
        "most_likely_latitude latitude1 lat1 lat_sol1",
        "lat_mean mean_lat lat_median median_lat lat_50",
        "lattitude latitud breddegrad breitengrad",
    ),
    "lon_minutes": ("lon_min long_min longitude_min lon_minutes long_minutes longitude_minutes",),
    "lon_seconds": ("lon_sec long_sec longitude_sec lon_seconds long_seconds longitude_seconds",),
    "lat_minutes": ("lat_min latitude_min lat_minutes latitude_minutes",),
    "lat_seconds": ("lat_sec latitude_sec lat_seconds latitude_seconds",),
    # Their contents tell which axis they belong to.
    "hemisphere": ("e_w n_s east_west north_south hemisphere hemi hem dir direction",),
    "x": (
"geometry_x easting utm_e utm_east x x_coord x_coordinate",
"coords_x coords_x1 coord_x point_x x_proj pos_x",
),
    "y": (
"geometry_y northing utm_n utm_north y y_coord y_coordinate",
"coords_y coords_x2 coord_y point_y y_proj pos_y",
),
    "utm_zone": ("utm_zone gps_utm_zone zone",),
    "geometry": ("geometry geom wkt",),
    "sensor": (
        "sensor sensor_type sensor_typ sensor_type_id type loc_type location_type data_type",
        "fix_type tag_type device device_type source method loc_source location_source",
    ),
    "argos_class": (
        "lc location_class loc_class lq location_quality loc_quality argos_class argos_quality",
        "qualite_loc classe_de_loc doppler_class",
        "class",
    ),
    # Columns that hold Argos classes in some files, and something else in others.
    "quality": ("quality fix",),
    "semi_major": ("semi_major semi_major_axis smaj major_axis major maj",),
    "semi_minor": ("semi_minor semi_minor_axis smin minor_axis minor",),
    "orientation": ("ellipse_orientation orientation eor orient ori cov_angle",),
    "hdop": ("hdop horizontal_dilution horizontal_dop hor_dop dop pdop positional_dilution",),
    "satellites": (
        "satellites satellite_count satellites_used satellite_used sat_count sats sats_used sat_num",
        "num_sats n_sats n_sat no_sats num_satellites n_satellites number_of_satellites nsats_transmitted",
    ),
    "bad_satellites": ("bad_sats bad_satellites",),  # Wildlife Computers counts them among the satellites.
    "accuracy": (
        "horizontal_accuracy_estimate location_error_numerical sigfox_computed_location_radius",  # Movebank
        "horizontal_error horizontal_accuracy hor_accuracy h_accuracy h_acc ehpe",  # Telonics, Druid, i-gotU
        "accuracy location_error position_error error_radius err_radius err_rad rayon_d_erreur hepe epe",
        "error_m coordinate_uncertainty_in_meters",  # Darwin Core
    ),
    "percentile": ("location_error_percentile",),
    # On a GPS row, this is the radius of the relaying pass.
    "doppler_radius": ("argos_error_radius doppler_error_radius doppler_loc_error_radius",),
    "sd_east": (
        "sd_east sd_x x_sd sd error_sd",
        "lon_err lon_sd long_sd sd_lon sd_long lon_se se_lon lon_error longitude_sd longitude_error",
    ),
    "sd_north": (
        "sd_north sd_y y_sd sd error_sd",
        "lat_err lat_sd sd_lat lat_se se_lat lat_error latitude_sd latitude_error",
    ),
    # ATLAS and ctmm, in square metres. ctmm's VAR.xy is the variance on each axis, but ATLAS's a covariance.
    "var_east": ("atlas_varx var_x cov_x_x var_xy",),
    "var_north": ("atlas_vary var_y cov_y_y var_xy",),
    "covariance": ("atlas_varxy cov_x_y",),
    "var_major": ("cov_major",),
    "var_minor": ("cov_minor",),
    "log_sd_east": ("ln_sd_x",),  # crawl
    "log_sd_north": ("ln_sd_y",),
    "correlation": ("error_corr",),
    # Marks of validity, whose labels are in `validity`.
    "visible": ("visible",),
    "deleted": ("deleted",),  # SMRU
    "movebank_outlier": ("algorithm_marked_outlier import_marked_outlier manually_marked_outlier",),
    "marked_valid": ("manually_marked_valid",),
    "outlier": ("outlier is_outlier marked_outlier",),
    "crc": ("crc crc_status crc_status_text",),
    "eobs_status": ("eobs_status",),
    "valid": ("valid is_valid valid_fix fix_valid crc_ok checksum_ok",),
    "fix_status": ("fix_status gps_status fix_attempt fix_type fix_type_raw fix error",),
    "status": ("status",),
    "predeployment": ("predeployment_data predeployment",),  # Telonics
    "residual": ("residual wc_residual fastloc_residual",),
    # Deployment tables.
    "start": ("start start_date start_time start_date_time deploy_on_date deploy_on_timestamp deployed",
              "deploy_date deployment_start deployment_date release_date release begin from",
              "ds_date s_date"),
    "end": ("end end_date end_time end_date_time deploy_off_date deploy_off_timestamp recovered",
            "deployment_end recovery_date retrieval_date stop until to"),
    # What truepath itself writes.
    "own": ("file line used reason hours_to_fix draw",),
}  # fmt: skip

# Parts that give a name away, however the rest is shortened or translated.
_STEMS = {
    "semi_major": "semimaj|smaj|majorax|grandaxe|ejemayor|grossehalbachse",
    "semi_minor": "semimin|^(err.*)?smin|minorax|petitaxe|ejemenor|kleinehalbachse",
    "orientation": "ell?ip.*(or|ang|azim)|(orient|ang).*ell?ip|err.*(orient|angle)",
}

# What a vendor's format settles, by the names that together give the vendor away: the `sensor`, the
# `date_order`, that `times` are local, that the `plane` is degrees, that deployments need no `dates`,
# or the full name of a vague `column`.
FORMATS = {
    "fastloc_power": {"sensor": "fastloc"},  # Wildlife Computers
    "bad_sats": {"sensor": "fastloc"},
    "residual time_error": {"sensor": "fastloc"},
    "most_likely_latitude": {"sensor": "light"},  # GPE3
    "time1 lon_mean": {"sensor": "light"},  # SGAT
    "nsats_transmitted": {"sensor": "fastloc"},  # SMRU
    "eobs_horizontal_accuracy_estimate": {"sensor": "gps"},
    "type_of_fix status": {"sensor": "gps", "column status": "eobs_status"},  # e-obs's decoder
    "gps_latitude": {"sensor": "gps"},  # Telonics
    "doppler_latitude": {"sensor": "argos"},  # CLS
    "doppler_loc_lat": {"sensor": "argos"},
    "atlas_varx": {"sensor": "atlas"},
    "varx vary covxy": {"sensor": "atlas"},
    "sigfox_computed_location_radius": {"sensor": "sigfox"},
    "crc": {"sensor": "gps"},  # Lotek
    "ehpe": {"sensor": "gps"},  # i-gotU
    "deploy_id platform_id_no loc_date": {"date_order": "mdy"},  # CLS messages from Wildlife Computers
    "ttff snr pdop": {"date_order": "mdy"},  # CatLog
    # An ATS collar keeps the offset from UTC that it was programmed with.
    "julianday collar_serial_number": {"times": "local"},
    "julianday ats_serial_num": {"times": "local"},
    "julianday num_sats fix_time": {"times": "local"},
    "coords_x coords_y": {"plane": "degrees"},  # MoveApps
    "animal_taxon": {"dates": "optional"},  # Movebank's reference data
    "sensor_type_id": {"plane": "degrees"},  # move2
}

# The words before the columns of each sensor, in files that give a row two positions.
_SENSOR_PREFIXES = {"doppler": "argos", "argos": "argos", "gps": "gps", "gnss": "gps"}

METRES_PER_UNIT = {"m": 1.0, "km": 1000.0, "cm": 0.01, "ft": 0.3048}

LOCAL_TIME = "local|lmt|(?:[ecmpahn]|ak|nz|ae|ac|aw)[sd]t|[cwe]es?t|bst|jst|ist|sast|eat"
_TIME_AFFIX = f"utc|gmt|gps|{LOCAL_TIME}"
_SOURCE = "|".join(_SENSOR_PREFIXES)
_DEGREES = f"{_SOURCE}|decimal|dec|wgs84", "decimal|dec|dd|degrees?|deg|wgs84|gps|[nsew]|north|east"
_METRES = f"{_SOURCE}|eobs|error|err|ellipse|utm", "utm|[kc]?m|ft|metres|meters|degrees?|deg"
_AFFIXES = {
    **dict.fromkeys(
        ("time", "start", "end"), (f"{_TIME_AFFIX}|{_SOURCE}", f"{_TIME_AFFIX}|iso|[0-9]+|s|ms|h")
    ),
    **dict.fromkeys(("year", "month", "day", "hour", "minute", "second"), ("utc|gmt|gps", "utc|gmt")),
    **dict.fromkeys(("lon", "lat"), _DEGREES),
    "hemisphere": ("lon|long|longitude|lat|latitude|gps", "[0-9]+"),
    **dict.fromkeys(("x", "y", "semi_major", "semi_minor", "orientation"), _METRES),
    **dict.fromkeys(("sd_east", "sd_north"), _METRES),
    "accuracy": ("gps|gnss|eobs|error", _METRES[1]),
    "doppler_radius": ("", _METRES[1]),
    **dict.fromkeys(("argos_class", "hdop", "satellites", "fix_status"), (f"{_SOURCE}|lotek", "")),
    "crc": ("lotek|lot|gps", ""),
}


@functools.lru_cache(maxsize=4096)
def key(name: str) -> str:
    """The name without case, spaces, punctuation or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


@functools.lru_cache(maxsize=4096)
def roles(header: str) -> dict[str, int]:
    """The roles that a column with this header could play, each with its rank."""
    if len(header) > 80:
        return {}
    spellings = key(header), key(without_remark(header))
    found = {}
    for role, pattern in _patterns().items():
        if match := pattern.fullmatch(spellings[0]) or pattern.fullmatch(spellings[1]):
            found[role] = match.lastindex or 0
        elif role in _STEMS and re.search(_STEMS[role], spellings[1]):
            found[role] = pattern.groups + 1
    return found


def without_remark(header: str) -> str:
    """Less what stands in brackets, and the type and width that dBase adds, as in LATITUDE,N,12,7."""
    return re.sub(r"[(\[].*[)\]]|,[CDFLN](,\d+)*$", "", header)


def sensor_in(header: str) -> str:
    """The sensor that a column belongs to, as `GPS Latitude` does. A tag's `Argos ID` belongs to none."""
    prefix = re.match(_SOURCE, key(header))
    return _SENSOR_PREFIXES[prefix[0]] if prefix and "tag" not in roles(header) else ""


def stated_unit(header: str) -> str:
    """The unit of length that ends a header: m, km, cm, ft or degrees. Empty if there is none."""
    match = re.search(r"(?:[\W_](m|cm|ft)|(km)|(m)et(?:re|er)s|(deg(?:rees?)?|°))\W*$", header.lower())
    return "" if not match else "degrees" if match[4] else match[1] or match[2] or match[3]


def metres_per_unit(header: str) -> float:
    # i-gotU writes its EHPE in centimetres.
    return METRES_PER_UNIT.get(stated_unit(header) or ("cm" if key(header) == "ehpe" else ""), 1.0)


def may_name_animals(header: str) -> bool:
    """Whether an unknown header reads like one for ids, and not like one for the parts of a track."""
    like_an_id = key(header) in (*_CREATURES.split(), "tier") or re.search(
        r"(ID|Id|[\W_]id|[Nn]ame)$", header
    )
    return bool(like_an_id) and not re.search(_PARTS_OF_A_TRACK, key(header))


def settled_by_format(headers: list[str]) -> dict[str, str]:
    """What these headers give away, as in FORMATS."""
    keys = {key(without_remark(header[:80])) for header in headers}
    matches = [facts for names, facts in _format_keys() if names <= keys]
    return {name: value for facts in matches for name, value in facts.items()}


@functools.cache
def _format_keys() -> list[tuple[set[str], dict[str, str]]]:
    return [(set(map(key, names.split())), facts) for names, facts in FORMATS.items()]


@functools.cache
def _patterns() -> dict[str, re.Pattern[str]]:
    patterns = {}
    for role, lines in NAMES.items():
        before, after = _AFFIXES.get(role, ("", ""))
        names = "|".join(f"({key(name)})" for line in lines for name in line.split())
        patterns[role] = re.compile(f"(?:{before}){{0,2}}(?:{names})(?:{after}){{0,2}}")
    return patterns
