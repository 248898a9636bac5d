"""Reading speed: a Movebank file against plain pandas, and DataFrames.

uv run python benchmarks/reading.py [ROWS]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from truepath.outputs.formats import write_csv
from truepath.reading import read, read_rows

ANIMALS = 50
TARGET_RATIO = 2


def movebank_table(rows):
    """An invented study in Movebank's columns, with some failed fixes and some hidden ones."""
    rng = np.random.default_rng(1)
    animal = np.arange(rows) * ANIMALS // rows
    milliseconds = (np.arange(rows) % (rows // ANIMALS)) * 300_000 + rng.integers(0, 60_000, rows)
    failed = rng.random(rows) < 0.02
    lon, lat = np.where(
        failed, np.nan, np.array([[6], [53]]) + rng.normal(0, 1e-3, (2, rows)).cumsum(axis=1)
    ).round(7)
    return pd.DataFrame(
        {
            "event-id": 20_000_000_000 + np.arange(rows),
            "visible": np.where(rng.random(rows) < 0.001, "false", "true"),
            "timestamp": np.datetime64("2020-01-01", "ms") + milliseconds,
            "location-long": lon,
            "location-lat": lat,
            "external-temperature": rng.normal(15, 5, rows).round(1),
            "gps:hdop": rng.uniform(0.7, 5, rows).round(1),
            "gps:satellite-count": rng.integers(4, 12, rows),
            "ground-speed": rng.exponential(1, rows).round(2),
            "heading": rng.uniform(0, 360, rows).round(2),
            "sensor-type": "gps",
            "individual-taxon-canonical-name": "Ciconia ciconia",
            "tag-local-identifier": 5000 + animal,
            "individual-local-identifier": np.char.add("stork ", animal.astype(str)),
            "study-name": "White storks, near Toruń",
        }
    )


def plain_pandas(path):
    pd.to_datetime(pd.read_csv(path)["timestamp"], utc=True)


def cpu_seconds(job, argument, repeats):
    """The best of several runs, counting every thread."""
    runs = []
    for _ in range(repeats):
        start = time.process_time()
        job(argument)
        runs.append(time.process_time() - start)
    return min(runs)


def main(rows):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "movebank.csv"
        movebank_table(rows).to_csv(path, index=False)
        ours, theirs = cpu_seconds(read, path, 3), cpu_seconds(plain_pandas, path, 3)
        print(f"{rows:,} rows: truepath {ours:.2f} s, pandas {theirs:.2f} s, ratio {ours / theirs:.2f}")
        accounted = cpu_seconds(lambda path: read_rows(path).account(), path, 3)
        print(f"with the account and the animals' own columns: {accounted:.2f} s")
        fixes = read(path)
        print(f"write_csv of them: {cpu_seconds(lambda table: write_csv(table, path), fixes, 2):.2f} s")
    rng = np.random.default_rng(2)
    for count in (100, 200_000):
        plane = pd.DataFrame(
            {"time": np.arange(float(count)), "x": rng.random(count), "y": rng.random(count)}
        )
        tidy = {"time, x, y": plane, "with id": plane.assign(id="a"), "result of read": fixes[:count]}
        for name, frame in tidy.items():
            print(f"read, {count:,} rows, {name}: {cpu_seconds(read, frame, 20) * 1e3:.2f} ms")
    return ours / theirs <= TARGET_RATIO


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000) else "Missed the target.")
