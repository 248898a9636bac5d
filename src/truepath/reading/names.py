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
        "individual_local_identifier individual_id",  # Movebank
        "deploy_id ref",  # Wildlife Computers, SMRU
        "animal_id animal animal_name individual individual_name ind_id indiv organism_id",
        "individuo individu individuum individ tier_id",
        " ".join(f"{creature}_id {creature}_name" for creature in _CREATURES.split()),
    ),
    # Columns that may name the animal, and must agree with each other and with the tag's.
    "label": (
        "id name identity identifier local_identifier track_id track_name deployment_id deployment",
        "band band_id band_number ring ring_id ring_nr ring_number subject",
        "bird seal turtle whale shark",
    ),
    "tag": (
        "tag_local_identifier tag_id tag tag_name tag_number tag_no tag_serial_number",  # Movebank
        "ptt ptt_id platform_id_no platform_id platform argos_id n_id",  # Argos
        "device_name device_id device_info_serial device_number",  # Lotek, Ornitela, UvA-BiTS
        "collar_id id_collar collar collar_name collar_serial_number ats_serial_num ctn",  # Vectronic, ATS
        "logger_id gps_number gps_id uuid serial_number serial",  # Ecotone, Druid, CTT
        "transmitter transmitter_id unit_id",
    ),
    # Columns that may hold a date, a time of day or both. Their contents tell which.
    "time": (
        "timestamp date_time date_and_time date_time_stamp",
        "loc_date location_date date_de_loc d_date",  # CLS, SMRU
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
    "time_zone": ("time_zone tz utc_offset gmt_offset",),
    "lon": (
        "location_long location_lon longitude lon long lng",
        "most_likely_longitude longitude1 long1 lon1",  # Wildlife Computers, Microwave Telemetry
        "longtitude longitud lengdegrad langengrad",
    ),
    "lat": (
        "location_lat latitude lat",
        "most_likely_latitude latitude1 lat1 lat_sol1",
        "lattitude latitud breddegrad breitengrad",
    ),
    "lon_minutes": ("lon_min long_min longitude_min lon_minutes long_minutes longitude_minutes",),
    "lon_seconds": ("lon_sec long_sec longitude_sec lon_seconds long_seconds longitude_seconds",),
    "lat_minutes": ("lat_min latitude_min lat_minutes latitude_minutes",),
    "lat_seconds": ("lat_sec latitude_sec lat_seconds latitude_seconds",),
    # Their contents tell which axis they belong to.
    "hemisphere": ("e_w n_s east_west north_south hemisphere hemi hem dir direction",),
    "x": ("easting utm_e utm_east x x_coord x_coordinate coords_x1 coord_x point_x x_proj pos_x",),
    "y": ("northing utm_n utm_north y y_coord y_coordinate coords_x2 coord_y point_y y_proj pos_y",),
    "utm_zone": ("utm_zone gps_utm_zone zone",),
    "geometry": ("geometry geom wkt",),
    "sensor": (
        "sensor sensor_type sensor_type_id type loc_type location_type data_type",
        "fix_type tag_type device device_type source method",
    ),
    "argos_class": (
        "lc location_class loc_class lq location_quality loc_quality argos_class argos_quality",
        "qualite_loc",
        "class",
    ),
    # Columns that hold Argos classes in some files, and something else in others.
    "quality": ("quality fix",),
    "semi_major": ("semi_major semi_major_axis smaj major_axis demi_grand_axe",),
    "semi_minor": ("semi_minor semi_minor_axis smin minor_axis demi_petit_axe",),
    "orientation": ("ellipse_orientation orientation eor orientation_ellipse orientation_de_l_ellipse",),
    "hdop": ("hdop horizontal_dilution dop pdop",),
    "satellites": (
        "satellites satellite_count satellites_used satellite_used sat_count sats sats_used sat_num",
        "num_sats n_sats n_sat no_sats num_satellites n_satellites number_of_satellites nsats_transmitted",
    ),
    "accuracy": (
        "eobs_horizontal_accuracy_estimate location_error_numerical",  # Movebank
        "horizontal_error horizontal_accuracy hor_accuracy h_accuracy h_acc ehpe",  # Telonics, Druid, i-gotU
        "accuracy location_error position_error error_radius rayon_d_erreur",
    ),
    "sd_east": ("sd_east sd_x x_sd sd error_sd",),
    "sd_north": ("sd_north sd_y y_sd sd error_sd",),
    "sd_lon": ("lon_err lon_sd sd_lon lon_se se_lon lon_error longitude_sd longitude_error",),
    "sd_lat": ("lat_err lat_sd sd_lat lat_se se_lat lat_error latitude_sd latitude_error",),
    "visible": ("visible",),
    # Deployment tables.
    "start": ("start start_date start_time start_date_time deploy_on_date deploy_on_timestamp deployed",
              "deploy_date deployment_start deployment_date release_date release begin from"),
    "end": ("end end_date end_time end_date_time deploy_off_date deploy_off_timestamp recovered",
            "deployment_end recovery_date retrieval_date stop until to"),
    # What truepath itself writes.
    "own": ("file line used reason hours_to_fix draw",),
}  # fmt: skip

# What a vendor's format settles, by the names that together give the vendor away.
FORMATS = {
    "fastloc_power": {"sensor": "fastloc"},  # Wildlife Computers
    "hauled_out bad_sats": {"sensor": "fastloc"},
    "nsats_transmitted": {"sensor": "fastloc"},  # SMRU
    "eobs_horizontal_accuracy_estimate": {"sensor": "gps"},
    "gps_latitude": {"sensor": "gps"},  # Telonics
    "ehpe": {"sensor": "gps"},  # i-gotU
    "deploy_id platform_id_no loc_date": {"date_order": "mdy"},  # CLS messages from Wildlife Computers
    "ttff snr pdop": {"date_order": "mdy"},  # CatLog
}

# The columns of formats that have no header, by the words in their title.
HEADERLESS = {
    "PathTrack Archival Tracking": "day,month,year,hour,minute,second,second_of_day,satellites,lat,lon",
}

LOCAL_TIME = "local|lmt|(?:[ecmpahn]|ak|nz|ae|ac|aw)[sd]t|[cwe]es?t|bst|jst|ist|sast|eat"
_TIME_AFFIX = f"utc|gmt|gps|{LOCAL_TIME}"
_DEGREES = "gps|argos|decimal|dec|wgs84", "decimal|dec|dd|degrees?|deg|wgs84|gps|[nsew]|north|east"
_METRES = "gps|argos|error|utm", "utm|k?m|metres|meters|degrees?|deg"
_AFFIXES = {
    **dict.fromkeys(("time", "start", "end"), (_TIME_AFFIX, f"{_TIME_AFFIX}|iso|[0-9]+|s|ms|h")),
    **dict.fromkeys(("year", "month", "day", "hour", "minute", "second"), ("utc|gmt|gps", "utc|gmt")),
    **dict.fromkeys(("lon", "lat"), _DEGREES),
    "hemisphere": ("lon|long|longitude|lat|latitude|gps", "[0-9]+"),
    **dict.fromkeys(("x", "y", "semi_major", "semi_minor", "orientation", "accuracy"), _METRES),
    **dict.fromkeys(("sd_east", "sd_north", "sd_lon", "sd_lat"), _METRES),
    **dict.fromkeys(("argos_class", "hdop", "satellites"), ("gps|argos", "")),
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
    return found


def without_remark(header: str) -> str:
    return re.sub(r"[(\[].*[)\]]", "", header)


def may_name_animals(header: str) -> bool:
    """Whether an unknown header reads like one for ids, and not like one for the parts of a track."""
    like_an_id = key(header) in (*_CREATURES.split(), "tier") or re.search(
        r"(ID|Id|[\W_]id|[Nn]ame)$", header
    )
    return bool(like_an_id) and not re.search(_PARTS_OF_A_TRACK, key(header))


def settled_by_format(headers: list[str]) -> dict[str, str]:
    """What these headers give away about the sensor and the order of dates."""
    keys = set(map(key, headers))
    matches = [facts for names, facts in FORMATS.items() if keys.issuperset(map(key, names.split()))]
    return {name: value for facts in matches for name, value in facts.items()}


@functools.cache
def _patterns() -> dict[str, re.Pattern[str]]:
    patterns = {}
    for role, lines in NAMES.items():
        before, after = _AFFIXES.get(role, ("", ""))
        names = "|".join(f"({key(name)})" for line in lines for name in line.split())
        patterns[role] = re.compile(f"(?:{before}){{0,2}}(?:{names})(?:{after}){{0,2}}")
    return patterns
