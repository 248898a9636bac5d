"""Times the tutorials and the studies against their targets. It needs two idle cores.

    python benchmarks/workflow.py [replicate] [tutorials] [studies] [cores] [memory]

With no names it runs them all, which takes about a quarter of an hour. `memory` needs Linux or macOS.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from truepath.sources import workflow_folder
from truepath.studies.replicate import batch

CRW = {
    "simulate": {
        "model": "crw",
        "parameters": {"gamma": 0.7, "sigma": 4},
        "times": {"first": 1, "last": 400, "step": 1},
    },
    "observe": {"tau": 6},
    "fit": {"model": "crw"},
}
IRW = {"model": "irw", "parameters": {"sigma": 1}, "times": {"first": 1, "last": 60, "step": 1}}

# Runs a command, then prints the most memory that it or any process under it held.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def run(target, cores=2, config=None, wrapper=()):
    """The seconds that a run takes in an empty folder, and what it printed."""
    with TemporaryDirectory() as folder:
        Path(folder, "config.json").write_text(json.dumps(config or {}))
        command = [*wrapper, sys.executable, "-m", "snakemake", target, "--cores", str(cores)]
        command += ["--snakefile", workflow_folder() / "Snakefile", "--configfile", "config.json"]
        started = time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        return time.perf_counter() - started, done.stdout


def crw_study(seeds, **more):
    return {"study": "long", "studies": {"long": CRW | {"seeds": seeds, **more}}}


def replicate():
    for label, settings in (
        ("", CRW),
        (", with metrics over 40 draws too", CRW | {"metrics": {"draws": 40}}),
    ):
        batch(settings, [0])
        started = time.process_time()
        batch(settings, range(1, 501))
        print(f"one crw replicate{label}: {2 * (time.process_time() - started):.2f} ms of CPU")
    print("  target for the first: 4 ms")


def tutorials():
    run("all")  # so that everything is compiled
    print(f"the tutorials: {run('all')[0]:.1f} s (target 45)")


def studies():
    print(f"all four studies: {run('studies')[0]:.0f} s (target 300)")


def cores():
    one, two = (run("studies", count, crw_study(30_000, batch=1500))[0] for count in (1, 2))
    print(f"30,000 seeds: {one:.0f} s on one core and {two:.0f} s on two, {one / two:.2f} times (target 1.8)")


def memory():
    # A quick cell, as what could grow is the number of rows and jobs.
    quick = {"simulate": IRW, "observe": {"tau": 1}, "fit": {"model": "irw"}, "batch": 2000}
    for seeds in (2000, 100_000):
        _, printed = run("studies", config=crw_study(seeds, **quick), wrapper=(sys.executable, "-c", PEAK))
        print(f"{seeds:,} seeds: {float(printed.split()[-1]):.0f} MB in the largest process")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (replicate, tutorials, studies, cores, memory)}
    for name in sys.argv[1:] or measures:
        measures[name]()
