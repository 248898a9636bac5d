"""The size of report.html, and the CPU time to write it and to open it.

python benchmarks/report.py [ANIMALSxFIXES ...]
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

import truepath as tp
from truepath.simulation import simulate

SIZES = ("1x1000", "50x2000", "50x20000", "1x1000000", "500x2000")
FLAGS = [f"--disable-{name}" for name in ("gpu", "quic", "background-networking", "component-update", "sync")]


def study(animals, count):
    """GPS tracks of a few months, each from its own place on Norway's ragged coast."""
    rng, tracks = np.random.default_rng(0), []
    for number in range(animals):
        hours = rng.gamma(4, 500 / count, count).cumsum()
        path = simulate("ctcrw", {"beta": 0.5, "sigma": 600}, hours, rng).points
        fixes = (path + rng.normal(0, 30, count) + 1j * rng.normal(0, 30, count)) / 111_000
        north = rng.uniform(0, 7)
        time_of = pd.Timestamp("2024", tz="UTC") + pd.to_timedelta(hours, unit="h").round("ms")
        place = {"lon": 6 + 1.5 * north + 2.4 * fixes.real, "lat": 62 + north + fixes.imag}
        tracks.append(pd.DataFrame({"id": f"seal {number}", "time": time_of, **place, "sensor": "gps"}))
    return pd.concat(tracks)


def seconds_to_open(browser, path):
    """Of the page's own thread: to the first animal's figures, and on to the next animal's."""
    page = browser.new_page(viewport={"width": 1200, "height": 900})
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent():
        page.wait_for_selector("body[aria-busy=false]", timeout=300_000)
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    page.goto(path.as_uri(), timeout=300_000)
    first = spent()
    page.evaluate("current = null; choose(1)")
    second = spent() - first
    page.close()
    return first, second


def main(sizes):
    print("| animals | fixes each | MB | to write, s | to open, s | next animal, s |")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        path = Path(folder, "report.html")
        tp.fit(study(1, 50), model="ctcrw").report(path)
        for size in sizes:
            animals, count = map(int, size.split("x"))
            fit = tp.fit(study(animals, count), model="ctcrw")
            start = time.process_time()
            fit.report(path)
            figures = (
                path.stat().st_size / 1e6,
                time.process_time() - start,
                *seconds_to_open(browser, path),
            )
            print(f"| {animals} | {count:,} | {' | '.join(f'{each:.1f}' for each in figures)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or SIZES)
