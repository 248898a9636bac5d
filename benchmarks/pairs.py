"""The figures in docs/encounters.md and docs/groups.md, and those on the curved path in docs/metrics.md.

python benchmarks/pairs.py [simulated] [buffalo] [cost] [groups] [curves]
"""

import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from click.testing import CliRunner
from pyproj import Geod
from scipy.stats import chi2

import truepath as tp
from truepath.analysis.groups import Quantity, posterior
from truepath.run.cli import main

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))
from companions import pair  # noqa: E402

TRACKS = ROOT.parent / "shared" / "tracks"
WGS84 = Geod(ellps="WGS84")
WITHIN = 200


def made_apart(fit, distance=WITHIN):
    """The share of time within the distance, on draws that are made for each animal alone."""
    draws = fit.draw(20, "20min").pivot(index=["draw", "time"], columns="id", values=["lon", "lat"]).dropna()
    (lon, other_lon), (lat, other_lat) = draws["lon"].to_numpy().T, draws["lat"].to_numpy().T
    return np.mean(WGS84.inv(lon, lat, other_lon, other_lat)[2] <= distance)


def simulated(seeds=20, first=200):
    """Odd seeds have the two animals' fixes half an hour apart. Seeds under 200 shaped the model."""
    rows = []
    for kind in ("companions", "follower", "fission", "abreast", "strangers"):
        for seed in range(first, first + seeds):
            true = pair(kind, seed, stagger=seed % 2 / 2)
            fit = tp.fit(true.fixes)
            found, share = (
                fit.encounters(WITHIN, resolution="1h").iloc[0],
                true.share(WITHIN),
            )
            rows.append(
                {
                    "kind": kind,
                    "staggered": bool(seed % 2),
                    "true": share,
                    "made_apart": made_apart(fit),
                    "share": found["share"],
                    "width": found["share_high"] - found["share_low"],
                    "holds": found["share_low"] <= share <= found["share_high"],
                    "true_bouts": true.bouts(WITHIN),
                    "bouts": found["bouts"],
                    "bouts_hold": found["bouts_low"] <= true.bouts(WITHIN) <= found["bouts_high"],
                }
            )
    table = pd.DataFrame(rows)
    means = table.groupby(["kind", "staggered"], sort=False).mean()
    means.loc[("all", ""), :] = table.drop(columns=["kind", "staggered"]).mean()
    return means


def buffalo():
    """Cilla and Mvubu, with a quarter of their fixes hidden and with those restored."""
    rows = {}
    for name, kinds in (("hidden", ["fixes"]), ("restored", ["fixes", "truth"])):
        files = (
            TRACKS / f"benchmark/gps/buffalo_{who}.{kind}.csv" for who in ("cilla", "mvubu") for kind in kinds
        )
        fit = tp.fit(pd.concat(map(pd.read_csv, files))[["id", "time", "lon", "lat"]], sensor="gps")
        found = fit.encounters(WITHIN).iloc[0]
        rows[name] = {"made_apart": made_apart(fit), **found[["share", "share_low", "share_high"]]}
    return pd.DataFrame(rows).T


def cost():
    """CPU seconds of the command in this process, once it is warm, by default and with each question."""
    herd = pd.concat(map(pd.read_csv, sorted(TRACKS.glob("benchmark/gps/buffalo_*.fixes.csv"))))
    one = pair("strangers", 0, hours=100, missing=0).fixes.query("id == 'a'")
    scattered = pd.concat(one.assign(id=f"a{n}", lon=one["lon"] + n / 10) for n in range(500))
    close = pd.concat(
        pair("strangers", n, hours=300, missing=0).fixes.assign(id=lambda own, n=n: own["id"] + str(n))
        for n in range(4)
    )
    questions = {
        "default": [],
        "all": ["--encounters", "200m", "--by", "--window", "day-night", "--out-crs", "EPSG:32736"],
    }

    def seconds(fixes, options):
        with tempfile.TemporaryDirectory() as folder:
            fixes.to_csv(f"{folder}/in.csv", index=False)
            start = time.process_time()
            done = CliRunner().invoke(
                main, ["fit", f"{folder}/in.csv", "--out", folder, "--cores", "1", *options]
            )
            assert done.exit_code == 0, done.output
            return time.process_time() - start

    seconds(pair("companions", 0).fixes, questions["all"])
    studies = {"6 buffalo": herd, "500 that never meet": scattered, "8 that all meet": close}
    rows = {
        name: {key: seconds(fixes, each) for key, each in questions.items()}
        for name, fixes in studies.items()
    }
    return pd.DataFrame(rows).T


def groups(trials=400):
    """Gamma-distributed animals with a mean of 1, each measured with a chi-squared error, as a range is."""
    rows, rng = [], np.random.default_rng(0)
    for count in np.repeat([3, 6, 20], trials):
        effective = 2 * np.exp(rng.uniform(np.log(2), np.log(100), (2, count)))
        values = rng.gamma(6, 1 / 6, (2, count)) * rng.chisquare(effective) / effective
        ends = [values * effective / chi2.ppf(tail, effective) for tail in (0.975, 0.025)]
        tables = [
            pd.DataFrame(each.T, columns=["estimate", "low", "high"]) for each in np.stack([values, *ends], 1)
        ]
        one, other = (posterior(Quantity("area", "area", each), each, rng) for each in tables)
        holds = [
            np.ptp(np.sign(np.quantile(each, [0.025, 0.975]))) > 0
            for each in (one.mean - 1, one.mean - other.mean)
        ]
        spread = one.between[1] < 6**-0.5 < one.between[2]
        rows.append((count, one.estimate, abs(one.estimate - 1), abs(values[0].mean() - 1), *holds, spread))
    names = ["animals", "estimate", "error", "plain_mean_error", "mean_holds", "contrast_holds", "sd_holds"]
    return pd.DataFrame(rows, columns=names).groupby("animals").mean()


def curves():
    """Speeds from thinned tracks, over the speed from all the fixes or from the tag's own speedometer."""
    rows = {}

    def add(name, fixes, true=None):
        found = tp.fit(fixes[["time", "lon", "lat"]], sensor="gps").metrics().iloc[0]
        rows[name] = found[["speed", "curved_speed", "curved_speed_low", "curved_speed_high"]] / (true or 1)
        return found["curved_speed"]

    dense = {"1 Hz": (tp.read(TRACKS / "exports/gps_1hz.csv").assign(id="a"), (10, 30, 60))}
    for name in (
        "booby_20s",
        "oystercatcher_5515867",
        "buffalo_cilla",
        "buffalo_toni",
        "coati_aleja",
        "goose_78199",
    ):
        both = [pd.read_csv(TRACKS / f"benchmark/gps/{name}.{kind}.csv") for kind in ("fixes", "truth")]
        dense[name] = tp.read(pd.concat(both)[["id", "time", "lon", "lat"]]), (2, 4)
    for name, (fixes, strides) in dense.items():
        true = add(name, fixes)
        del rows[name]
        for stride in strides if np.isfinite(true) else ():
            add(f"{name}, 1 in {stride}", fixes[::stride], true)
    path = TRACKS / "exports/movebank_eobs.csv"
    for name, own in pd.read_csv(path).groupby("individual-local-identifier"):
        add(f"albatross {name}, by its tag", tp.read(own), 3600 * own["ground-speed"].mean())
    return pd.DataFrame(rows).T.astype(float)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for name in sys.argv[1:] or ("simulated", "buffalo", "cost", "groups", "curves"):
        print(f"\n{name}\n{globals()[name]().round(3).to_string()}", flush=True)
