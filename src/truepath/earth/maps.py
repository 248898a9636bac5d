"""One flat map for a whole study, for programs that can work with nothing else."""

import numpy as np
from pyproj import Proj, Transformer

from truepath.arrays import Floats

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
    return Transformer.from_crs(LON_LAT, crs, always_xy=True).transform(lon, lat)
