"""Made-up animals of any number and length, for timing. They follow none of truepath's models.

Each rests, forages and travels by turns, on a heading that drifts, and is drawn slowly back home.
"""

import json

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.spatial import KDTree

from truepath.earth.frames import WGS84
from truepath.earth.space import in_space
from truepath.outputs.formats import write_csv
from truepath.simulation import Trajectory
from truepath.simulation.example import as_argos

SPEEDS = np.array([0.01, 0.2, 1.0])


def roam(hours, top_speed, rng):
    """Metres from home at each time."""
    count = len(hours)
    bouts = (rng.random(count) < 0.04).cumsum()
    speed = top_speed * rng.choice(SPEEDS, bouts[-1] + 1)[bouts] * rng.gamma(4, 1 / 4, count)
    steps = speed * np.diff(hours, prepend=0) * np.exp(1j * rng.normal(0, 0.5, count).cumsum())
    return lfilter([1], [1, -0.998], steps)


def argos(count, rng):
    """A seal, heard in bursts about 45 minutes apart, with error ellipses."""
    hours = (0.02 + rng.gamma(0.7, 1, count)).cumsum()
    return as_argos(Trajectory(hours, roam(hours, 4000, rng)), rng)


def gps(count, rng):
    """A deer, whose collar tries every ten minutes, is a little late, and fails one time in ten."""
    seconds = 600 * rng.geometric(0.9, count).cumsum() + rng.integers(5, size=count)
    hdop = (0.7 + rng.gamma(2, 0.5, count)).round(1)
    fixes = roam(seconds / 3600, 2000, rng) + 5 * hdop * ([1, 1j] @ rng.standard_t(4, (2, count)))
    home = np.full(count, 11.0), np.full(count, 46.0)
    lon, lat, _ = WGS84.fwd(*home, 90 - np.degrees(np.angle(fixes)), np.abs(fixes))
    time = pd.Timestamp("2005-03-01", tz="UTC") + pd.to_timedelta(seconds, unit="s")
    return pd.DataFrame({"time": time, "lon": lon.round(6), "lat": lat.round(6), "hdop": hdop})


TAGS = {"argos": argos, "gps": gps}


def herd(tag, animals, fixes):
    """Two animals share each home. The next home is 10° east, and a year later once they circle the Earth."""
    rng, tracks = np.random.default_rng([animals, fixes]), []
    for number in range(animals):
        track, (year, place) = TAGS[tag](fixes, rng), divmod(number // 2, 36)
        lon = ((track["lon"] + 10 * place + 180) % 360 - 180).round(6)
        time = track["time"] + pd.Timedelta(days=365 * year)
        tracks.append(track.assign(lon=lon, time=time, id=f"{tag} {number}", sex="FM"[number % 2]))
    return pd.concat(tracks, ignore_index=True)


def herd_file(tag, animals, fixes, folder):
    path = folder / f"{tag} {animals}x{fixes}.csv"
    if not path.exists():
        write_csv(herd(tag, animals, fixes), path)
    return path


def islands_file(herd_file, count=100, corners=100):
    """Round islands among the fixes, each as large as it can be without holding one. Paths pass close by."""
    fixes, rng = pd.read_csv(herd_file, usecols=["lon", "lat"]), np.random.default_rng(0)
    places = in_space(["lon"], *fixes.to_numpy().T)
    step = np.quantile(np.linalg.norm(np.diff(places, axis=0), axis=1), 0.9)
    lon, lat = fixes.to_numpy()[rng.integers(len(fixes), size=count)].T
    lon, lat, _ = WGS84.fwd(lon, lat, rng.uniform(0, 360, count), np.full(count, step))
    radii = 0.9 * KDTree(places).query(in_space(["lon"], lon, lat))[0]
    features = []
    for number, (*centre, radius) in enumerate(zip(lon, lat, radii, strict=True)):
        spokes = np.broadcast_arrays(*centre, np.linspace(360, 0, corners + 1) % 360, radius)
        ring = np.column_stack(WGS84.fwd(*map(np.array, spokes))[:2])
        geometry = {"type": "Polygon", "coordinates": [ring.tolist()]}
        features.append({"type": "Feature", "properties": {"name": f"island {number}"}, "geometry": geometry})
    path = herd_file.with_name(f"{herd_file.stem} {count}x{corners}.geojson")
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path
