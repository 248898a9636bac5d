"""The benchmark's tracks, and its own scorer. A group's folder holds NAME.fixes.csv and NAME.truth.csv."""

import runpy
from functools import cache

import truepath as tp


@cache
def scorer(group):
    return runpy.run_path(str(group.resolve().parents[1] / "score.py"))


def pairs(group):
    for path in sorted(group.glob("*.fixes.csv")):
        yield tp.read(path), scorer(group)["read"](path.with_name(path.name.replace(".fixes", ".truth")))


def score(group, fit, truth):
    return scorer(group)["score_track"](truth, fit.predict(at=truth[["time"]]))
