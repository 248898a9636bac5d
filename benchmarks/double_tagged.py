"""The benchmark's tracks, and its own scorer. A group's folder holds NAME.fixes.csv and NAME.truth.csv."""

import runpy
import sys
from functools import cache

import truepath as tp


@cache
def scorer(group, name="score"):
    folder = group.resolve().parents[1]
    # The scorers import one another.
    sys.path.append(str(folder))
    return runpy.run_path(str(folder / f"{name}.py"))


def pairs(group):
    for path in sorted(group.glob("*.fixes.csv")):
        yield tp.read(path), scorer(group)["read"](path.with_name(path.name.replace(".fixes", ".truth")))


def score(group, fit, truth):
    return scorer(group)["score_track"](truth, fit.predict(at=truth[["time"]]))


def score_draws(group, fit, fixes, truth, count=128):
    """By the benchmark's score_draws.py."""
    theirs, draws = scorer(group, "score_draws"), fit.draw(count, at=truth[["time"]])
    lon, lat = (draws.pivot(index="draw", columns="time", values=axis).to_numpy() for axis in ("lon", "lat"))
    noise = theirs["GPS_ERROR" if group.name == "gps" else "FASTLOC_ERROR"]
    return theirs["score_track"](fixes, truth, lon, lat, noise)
