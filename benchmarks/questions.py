"""How right behaviour, trips, stays and time in areas are, and what they cost.

python benchmarks/questions.py [behaviour] [rest] [seals] [foragers] [migrants] [cost] [--seeds N]
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from click.testing import CliRunner
from metrics import ARGOS, STATES, WGS84, switching_animal
from scipy.special import logsumexp
from scipy.stats import gamma, vonmises

import truepath as tp
from truepath.analysis.spells import ranked
from truepath.run.cli import main as command

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
import travellers

RADIUS, REACH = 2000.0, 4000.0


def behaviour(seeds):
    """On the switching animals of metrics.py. `sureness` is the mean chance of the state that is named."""
    rows, chances = [], []
    for error in (20.0, 200.0, 500.0):
        for seed in range(seeds):
            animal = switching_animal(seed, error)
            fit = tp.fit(animal.iloc[:, :6])
            found, budget = fit.predict(speed=True, states=True), fit.metrics().iloc[0]
            cuts = np.select([found.speed < 500, found.persistence < 0.6], ["rest", "search"], "travel")
            called = {"ours": found.state, "two_cuts": cuts, "hmm": plain_hmm(found)}
            holds = [_holds(budget, f"share_{name}", np.mean(animal.state[1:] == name)) for name in STATES]
            rows.append(
                {"error": error, **{name: np.mean(each == animal.state) for name, each in called.items()}}
                | {"sureness": found.filter(regex="^p_").max(axis=1).mean(), "budget_holds": np.mean(holds)}
            )
            chances += [
                pd.DataFrame({"said": found[f"p_{name}"], "true": animal.state == name}) for name in STATES
            ]
    every = pd.concat(chances, ignore_index=True)
    bins = pd.cut(every.said, [-1, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 2]).rename("chance")
    return pd.DataFrame(rows).groupby("error").mean(), every.groupby(bins).mean()


def rest(_):
    """The chance of rest from Argos alone, against that from its GPS, within an hour of a GPS fix."""
    rows = {}
    for path in sorted(ARGOS.glob("*.fixes.csv")):
        gps = tp.fit(path.with_name(path.name.replace("fixes", "truth")), sensor="gps")
        known = gps.predict("1h", states=True, resolution="1h").query("hours_to_fix < 1 and state != ''")
        found = tp.fit(path).predict(at=known[["time"]], states=True, resolution="1h")
        both = pd.DataFrame({"argos": found.p_rest.to_numpy(), "gps": known.p_rest.to_numpy()}).dropna()
        rows[path.name.split(".")[0]] = both.eval("square = (argos - gps) ** 2").mean()
    table = pd.DataFrame(rows).T.eval("excess = argos - gps").eval("miss = abs(excess)")
    return table, table.mean()


def plain_hmm(positions, iterations=25):
    """Gamma steps and von Mises turns on the best positions, as in moveHMM, started from the true laws."""
    steps = np.diff(positions.lon * 111_319.5 + 1j * positions.lat * 110_574.3)
    length, turn = abs(steps)[:, None] + 1e-3, np.append(0, np.angle(steps[1:] / steps[:-1]))[:, None]
    mean, shape, kappa = np.array([50.0, 1000, 1000]), np.array([1.0, 4, 4]), np.array([0.01, 0.3, 8])
    switches = np.full((3, 3), 1 / 60) + 0.95 * np.eye(3)
    for _ in range(iterations):
        logs = gamma.logpdf(length, shape, scale=mean / shape) + vonmises.logpdf(turn, kappa)
        fits = np.exp(logs - logsumexp(logs, axis=1, keepdims=True))
        ahead, behind = fits.copy(), np.ones_like(fits)
        for i in range(1, len(fits)):
            ahead[i] *= ahead[i - 1] @ switches / ahead[i - 1].sum()
            behind[-i - 1] = switches @ (behind[-i] * fits[-i]) / behind[-i].sum()
        pairs = ahead[:-1, :, None] * switches * (fits * behind)[1:, None]
        switches = (pairs / pairs.sum(axis=(1, 2), keepdims=True)).sum(axis=0) + 1e-6
        switches /= switches.sum(axis=1, keepdims=True)
        chance = ahead * behind / (ahead * behind).sum(axis=1, keepdims=True)
        weights = chance / chance.sum(axis=0)
        mean, cosine = (weights * length).sum(axis=0), (weights * np.cos(turn)).sum(axis=0).clip(0.005, 0.995)
        spread = np.log(mean) - (weights * np.log(length)).sum(axis=0)
        shape, kappa = (
            (1 + np.sqrt(1 + 4 * spread / 3)) / (4 * spread),
            cosine * (2 - cosine**2) / (1 - cosine**2),
        )
    return np.array(list(STATES))[np.append(chance[0].argmax(), chance.argmax(axis=1))]


def seals(_):
    """Argos alone against GPS. Draws, best positions and raw fixes are all measured at the GPS times."""
    rows = {}
    for path in sorted(ARGOS.glob("harbour_seal*.fixes.csv")):
        fit, truth = tp.fit(path), tp.read(path.with_name(path.name.replace("fixes", "truth")))
        truth = truth[fit.predict(at=truth[["time"]])["segment"].to_numpy() > 0]
        best, drawn, fixes = fit.predict(at=truth[["time"]]), fit.draw(96, at=truth[["time"]]), fit.fixes
        lon, lat = truth.lon.to_numpy(), truth.lat.to_numpy()
        # The main haul-out is the middle of the GPS fixes that have the most others within 500 m.
        near = max((_away(lon, lat, spot) < 500 for spot in zip(lon[::5], lat[::5], strict=True)), key=np.sum)
        home = np.median(lon[near]), np.median(lat[near])
        at, known = travellers.hours_of(truth.time), travellers.hours_of(fixes.time)
        raw = np.interp(at, known, np.unwrap(fixes.lon, period=360)), np.interp(at, known, fixes.lat)
        sources = {
            "gps": (lon, lat),
            "raw": raw,
            "best": (best.lon, best.lat),
            "draws": (drawn.lon, drawn.lat),
        }
        away = {name: _away(*each, home).reshape(-1, len(at)) for name, each in sources.items()}
        found, whole = fit.count_trips().iloc[0], fit.count_trips(home, RADIUS, REACH).iloc[0]
        for name, measure in {
            "share_at_home": lambda row: np.mean(row <= RADIUS),
            "trips": lambda row: len(travellers.absences(row, RADIUS, REACH)),
        }.items():
            values = {source: np.array([[measure(row)] for row in each]) for source, each in away.items()}
            _, (low,), (high,) = ranked(values["draws"])
            rows[name, path.name[13:22]] = {source: each.mean() for source, each in values.items()} | {
                "low": low,
                "high": high,
                **{f"all_times{end}": whole[name + end] for end in ("", "_low", "_high")},
                "home_off_km": _away(found.home_lon, found.home_lat, home)[0] / 1000,
            }
    table = pd.DataFrame(rows).T.sort_index()
    errors = (
        table[["raw", "best", "draws", "all_times"]].sub(table.gps, axis=0).abs().groupby(level=0).median()
    )
    holds = table.gps.between(table.low, table.high).groupby(level=0).sum()
    return table, errors.add_suffix("_error").assign(holds=holds)


def _away(lon, lat, home):
    return WGS84.inv(*map(np.array, np.broadcast_arrays(np.atleast_1d(lon), lat, *home)))[2]


def foragers(seeds):
    """How often each interval holds the truth, which is measured at every minute."""
    rows, tags = (
        [],
        {
            "gps 30min": (travellers.gps, 0.5),
            "gps 2h": (travellers.gps, 2.0),
            "argos": (travellers.argos, 0.7),
        },
    )
    corners = np.array([-1e4 + 8e3j, 1e4 + 8e3j, 1e4 + 5e4j, -1e4 + 5e4j])
    area = shapely.Polygon(np.column_stack(travellers.degrees(corners)))
    for tag, (observe, every) in tags.items():
        for seed in range(seeds):
            rng = np.random.default_rng(seed)
            walk = travellers.forager(rng, rng.normal(0, 50, 12))
            fit = tp.fit(observe(walk, rng, every))
            walk = walk.until(*travellers.hours_of(fit.fixes.time)[[0, -1]])
            rule, away = (travellers.ORIGIN, RADIUS, 3 * RADIUS), abs(walk.place)
            true, counts = np.array(travellers.absences(away, *rule[1:])), fit.count_trips(*rule).iloc[0]
            held = {"trips": _holds(counts, "trips", len(true))}
            held["share_at_home"] = _holds(counts, "share_at_home", np.mean(away <= RADIUS))
            inside, spent = (
                shapely.contains_xy(area, *travellers.degrees(walk.place)),
                fit.time_in(area).iloc[0],
            )
            held["area share"] = _holds(spent, "share", inside.mean())
            held["area visits"] = _holds(spent, "visits", np.sum(np.diff(inside * 1, prepend=0) > 0))
            held["first entry"] = _holds(spent, "first_entry", walk.hours[inside.argmax()])
            rows.append({"tag": tag, **held})
            for _, trip in fit.trips(*rule).iterrows():
                middle = travellers.hours_of(trip.start + (trip.end - trip.start) / 2)
                first, last = true[abs(walk.hours[true].mean(axis=1) - middle).argmin()]
                (start, end), peak = walk.hours[[first, last]], first + away[first : last + 1].argmax()
                bearing = (
                    trip.bearing
                    + (90 - np.degrees(np.angle(walk.place[peak])) - trip.bearing + 180) % 360
                    - 180
                )
                ticks = np.arange(walk.hours[0], walk.hours[-1] + 1e-6, trip.resolution)
                ticks = ticks[(ticks > start - trip.resolution) & (ticks < end + trip.resolution)]
                values = {
                    "start": start,
                    "end": end,
                    "hours": end - start,
                    "farthest": away[peak],
                    "bearing": bearing,
                }
                values["distance"] = abs(np.diff(walk.at(ticks))).sum()
                rows.append(
                    {"tag": tag, **{name: _holds(trip, name, value) for name, value in values.items()}}
                )
    return (pd.DataFrame(rows).set_index("tag").astype(float).groupby("tag").mean().T,)


def migrants(seeds, radius=20_000):
    """The truth is when the animal crosses the radius about each stop."""
    rows, tags = (
        [],
        {"gps 1h": (travellers.gps, 1.0), "gps 6h": (travellers.gps, 6.0), "argos": (travellers.argos, 2.0)},
    )
    for tag, (observe, every) in tags.items():
        for seed in range(seeds):
            rng = np.random.default_rng(seed)
            walk, leaves = travellers.migrant(rng)
            fit = tp.fit(observe(walk, rng, every))
            stays = fit.stays(radius, "2d")
            rows.append({"tag": tag, "four stays": len(stays) == 4, "four by default": len(fit.stays()) == 4})
            for _, stay in stays.iterrows():
                middle = travellers.hours_of(stay.arrival + (stay.departure - stay.arrival) / 2)
                stop = [0, 4e5j, 3e5 + 9e5j, 4e5j][np.searchsorted(leaves, middle)]
                outside = walk.hours[abs(walk.place - stop) > radius]
                ends = {"arrival": outside[outside < middle][-1:], "departure": outside[outside > middle][:1]}
                held = {name: _holds(stay, name, at[0]) for name, at in ends.items() if len(at)}
                if len(held) == 2:
                    held["hours"] = _holds(stay, "hours", (ends["departure"] - ends["arrival"])[0])
                rows.append({"tag": tag, **held})
    return (pd.DataFrame(rows).set_index("tag").astype(float).groupby("tag").mean().T,)


def _holds(row, name, true):
    low, high = (row[f"{name}_{end}"] for end in ("low", "high"))
    if isinstance(low, pd.Timestamp) or low is pd.NaT:
        low, high = travellers.hours_of(pd.to_datetime([low, high], utc=True))
    return bool(low <= true <= high)


def cost(_):
    """Processor seconds of the command, with its report, once the code is loaded: the least of two runs."""
    rng, rows = np.random.default_rng(0), {}
    studies = {
        "2 harbour seals": pd.concat(map(tp.read, sorted(ARGOS.glob("harbour_seal_2015*.fixes.csv")))),
        "6 foragers": pd.concat(
            travellers.gps(travellers.forager(rng, rng.normal(0, 50, 20)), rng, name=name)
            for name in "abcdef"
        ),
        "1 long track": travellers.gps(travellers.forager(rng, rng.normal(0, 50, 200)), rng, 1 / 12),
    }
    for name, fixes in studies.items():
        with tempfile.TemporaryDirectory() as scratch:
            source, areas = Path(scratch, "fixes.csv"), Path(scratch, "areas.geojson")
            fixes.to_csv(source, index=False)
            circles = shapely.buffer(shapely.points(fixes[["lon", "lat"]].sample(10, random_state=0)), 0.05)
            features = ",".join(
                f'{{"type":"Feature","properties":{{}},"geometry":{each}}}'
                for each in shapely.to_geojson(circles)
            )
            areas.write_text(f'{{"type":"FeatureCollection","features":[{features}]}}')
            runs = {"default": [], "all": ["--behaviour", "--trips", "--stays", "--areas", str(areas)]}
            rows[name] = {"fixes": len(fixes), "default": np.inf, "all": np.inf}
            for number, (run, options) in enumerate([*runs.items()] * 2):
                started = time.process_time()
                arguments = ["fit", str(source), "--out", f"{scratch}/{number}", "--cores", "1", *options]
                done = CliRunner().invoke(command, arguments, catch_exceptions=False)
                assert done.exit_code == 0, done.output
                rows[name][run] = min(rows[name][run], time.process_time() - started)
    return (pd.DataFrame(rows).T.eval("ratio = all / default"),)


def main():
    parts = {each.__name__: each for each in (behaviour, rest, seals, foragers, migrants, cost)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seeds", type=int, default=20)
    asked = parser.parse_args()
    for name in asked.parts:
        for table in parts[name](asked.seeds):
            print(table.round(3).to_string(), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
