"""One flat map for a whole study, for programs that can work with nothing else."""

from functools import lru_cache

import numpy as np
from pyproj import CRS, Proj, Transformer
from pyproj.exceptions import ProjError

from truepath.arrays import Columns, Floats
from truepath.errors import InputError

LON_LAT = "EPSG:4326"

_TOLERANCE = 0.01
# A few wild fixes do not decide the map.
_SHARE_TRUE = 0.99


def one_map(lon: Floats, lat: Floats) -> str:
    """The first of these that keeps lengths true to 1%: the UTM zone, an azimuthal map, and no map at all."""
    stride = max(len(lon) // 5000, 1)
    lon, lat = lon[::stride], lat[::stride]
    equator = np.mean(np.cos(np.radians(lat)) * np.exp(1j * np.radians(lon)))
    east, north = np.degrees([np.angle(equator), np.arctan2(np.sin(np.radians(lat)).mean(), abs(equator))])
    zone = (32600 if north >= 0 else 32700) + 1 + int((east + 180) // 6) % 60
    azimuthal = f"+proj=aeqd +lon_0={round(east)} +lat_0={round(north)} +datum=WGS84 +units=m"
    for crs in (f"EPSG:{zone}", azimuthal):
        scale = Proj(crs).get_factors(lon, lat)
        error = np.maximum(np.abs(scale.tissot_semimajor - 1), np.abs(scale.tissot_semiminor - 1))
        if np.mean(error <= _TOLERANCE) >= _SHARE_TRUE:
            return crs
    return LON_LAT


def project(crs: str, lon: Floats, lat: Floats) -> tuple[Floats, Floats]:
    return _transformer(crs).transform(lon, lat)


def projected(crs: str | None, coordinates: Columns) -> Columns:
    """`x` and `y` of `lon` and `lat`, blank where the map does not reach. With no `crs`, no columns."""
    if crs is None:
        return {}
    both = np.array(project(crs, coordinates["lon"], coordinates["lat"]))
    return dict(zip("xy", np.where(np.isfinite(both), both, np.nan), strict=True))


def check_projection(crs: str, on_earth: bool) -> None:
    if not on_earth:
        raise InputError("--out-crs needs to know where the fixes are. Give the --crs of their x and y too.")
    try:
        _transformer(crs)
    except ProjError:
        raise InputError(
            f"{crs!r} is not a map of the Earth. Give --out-crs a code such as EPSG:32633."
        ) from None
    if not CRS(crs).is_projected:
        raise InputError(
            f"{crs} is not a projection, and lon and lat are always given. "
            "Give --out-crs one such as EPSG:32633, or leave it out."
        )


@lru_cache(8)
def _transformer(crs: str) -> Transformer:
    return Transformer.from_crs(LON_LAT, crs, always_xy=True)
