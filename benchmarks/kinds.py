"""Ten more ordinary kinds of track, judged as the benchmark's scenarios.py judges its own.

    uv run python -m benchmarks.kinds BENCHMARK_FOLDER

A line that ends in words is a kind on which the default fit is wrong, and too sure of it.
"""

from pathlib import Path
from types import SimpleNamespace

import click
import numpy as np

from benchmarks.double_tagged import scorer

MINUTE, HOUR, DAY = 60.0, 3600.0, 86400.0


def tidal(make, rng):
    """Between a roost and the flats, with the tide."""
    time, place = make.resident(rng, 20, 150, 2 * HOUR, HOUR / 3)
    place += 3000 * np.tanh(3 * np.sin(2 * np.pi * time / (12.42 * HOUR)))
    return make.gps(rng, make.Walk(time, place), 40 * MINUTE)


def river(make, rng):
    time, place = make.wanderer(rng, 20, 200, 4 * HOUR)
    return make.gps(rng, make.Walk(time, place.real + 800j * np.sin(place.real / 900)), HOUR, sd=15)


def tortoise(make, rng):
    """Its steps are smaller than the errors."""
    return make.gps(rng, make.wanderer(rng, 200, 0.8, 2 * DAY, 600.0), 6 * HOUR, sd=6, sharp=False)


def two_dens(make, rng):
    time, place = make.forager(rng, 20, 2500, 3000, 12 * HOUR, 5 * HOUR)
    return make.gps(rng, make.Walk(time, place + 4000 * np.clip(12 * (time / DAY - 10), 0, 1)), 30 * MINUTE)


def changed_schedule(make, rng):
    walk = make.resident(rng, 40, 800, 6 * HOUR, HOUR / 2)
    time = walk.every(HOUR / 4)
    return make.gps(rng, walk, 4 * HOUR, time=time[(time < 5 * DAY) | (time % (4 * HOUR) == 0)])


def failing_battery(make, rng):
    walk = make.wanderer(rng, 30, 400, 3 * HOUR)
    time = walk.every(HOUR)
    return make.gps(rng, walk, HOUR, time=time[rng.random(len(time)) > 0.9 * time / time[-1]])


def soaring(make, rng):
    """Glides, and thermals with five fixes to a circle."""
    time = np.arange(0, 2 * HOUR)
    place = 3 * time + 40 * np.exp(2j * np.pi * time / 25) * (time % 900 < 400)
    return make.gps(rng, make.Walk(time, place), 5.0, sd=3)


def daily_vhf(make, rng):
    return make.gps(rng, make.resident(rng, 120, 1200, DAY, 3 * HOUR), DAY, sd=200, sensor="vhf", sharp=False)


def on_drifting_ice(make, rng):
    return make.argos(rng, make.wanderer(rng, 60, 300, 3 * DAY), 2 * HOUR, lambda time: time % DAY < 8 * HOUR)


def hibernating(make, rng):
    time, place = make.resident(rng, 90, 1500, DAY, HOUR)
    awake = (time < 30 * DAY) | (time > 65 * DAY)
    return make.gps(rng, make.Walk(time, place[awake.cumsum() - 1]), 2 * HOUR, sd=20)


KINDS = (
    *(tidal, river, tortoise, two_dens, changed_schedule),
    *(failing_battery, soaring, daily_vhf, on_drifting_ice, hibernating),
)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
def main(folder):
    make = SimpleNamespace(**scorer(folder / "gps", "scenarios"))
    found = make.verdicts({kind.__name__: lambda rng, kind=kind: kind(make, rng) for kind in KINDS})
    print(found.round(2).to_string())


if __name__ == "__main__":
    main()
