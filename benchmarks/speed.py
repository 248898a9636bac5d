"""Time truepath at every size, through the library, the command line and the workflow.

    uv run --group benchmark python -m benchmarks.speed [PART...] [--tag gps] [--size 500x2000]

The part `targets` takes about five minutes on two idle cores. `library`, `command` and `workflow` time each
job at each size, which takes half an hour in all. `reading`, `sampling` and `tutorials` run the narrower
benchmarks beside this one. With no part, all are run.
"""

import os

# The figures are for one thread, and the libraries read this as they load.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import truepath as tp
from benchmarks import reading, sampling, workflow
from benchmarks.herds import TAGS, herd_file
from benchmarks.meter import cost, truepath
from benchmarks.targets import targets
from truepath.defaults import ADAPTIVE
from truepath.models import MODELS

SIZES = ("1x100", "1x10000", "1x1000000", "500x2000")
# The exact sampler of the default model is a check for short tracks.
MOST_FIXES_SAMPLED_EXACTLY = 10_000


def models(file):
    """Only the GPS collar keeps the even schedule that `crw` needs."""
    return [name for name, model in MODELS.items() if "gps" in file.name or not model.even_steps]


def library(file):
    yield "read", (read := cost(partial(tp.read, file)))
    for name in models(file):
        yield f"fit `{name}`", cost(lambda name=name: tp.fit(read.answer, name).parameters)
    yield "profile of sigma, `ctcrw`", cost(partial(tp.fit(read.answer, "ctcrw").profile, "sigma"))
    yield "sample `ctcrw`", cost(partial(tp.sample, read.answer, "ctcrw"))
    if len(read.answer) <= MOST_FIXES_SAMPLED_EXACTLY:
        yield f"sample `{ADAPTIVE}`", cost(partial(tp.sample, read.answer))
    yield f"fit `{ADAPTIVE}`", (fitted := cost(partial(tp.fit, read.answer)))
    fit = fitted.answer
    yield "its intervals", cost(fit.intervals)
    yield "predict", cost(fit.predict)
    yield "10 draws", cost(partial(fit.draw, 10))
    yield "metrics", cost(fit.metrics)
    yield "export to Parquet", cost(partial(fit.export, file.with_suffix(".parquet")))
    yield "report", cost(partial(fit.report, file.with_suffix(".html")))


def command(file):
    yield "`read`", truepath("read", file, "--out", file.with_name("read.csv"))
    variants = [
        "",
        "--draws 10 --export parquet",
        "--model ctcrw --intervals profile",
        "--model ctcrw --bayes",
    ]
    variants += [f"--model {name}" for name in models(file)]
    for options in [*(f"--no-report {each}".strip() for each in variants), "--report"]:
        yield f"`fit {options}`", truepath("fit", file, "--out", file.with_name("out"), *options.split())


def pipeline(file):
    config = {"tracks": {"files": [str(file)]}}
    yield "`workflow tracks`", cost(partial(workflow.run, "tracks", config=config), here=False)


def at_each_size(jobs, tag, sizes, folder):
    list(jobs(herd_file(tag, 1, 100, folder)))  # so that everything is compiled
    for size in sizes:
        for job, (*figures, _) in jobs(herd_file(tag, *map(int, size.split("x")), folder)):
            yield job, size, *(f"{figure:.3f}" for figure in figures)


def show(header, rows):
    for row in (header, ["---"] * len(header)):
        print("|", " | ".join(row), "|")
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
    print()


INTERFACES = {"library": library, "command": command, "workflow": pipeline}
OTHERS = {
    "reading": partial(reading.main, 1_000_000),
    "sampling": lambda: print(sampling.tutorial().round(3).to_string()),
    "tutorials": workflow.tutorials,
}
PARTS = ["targets", *INTERFACES, *OTHERS]


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--tag", type=click.Choice(list(TAGS)), default="argos", show_default=True)
@click.option("--size", "sizes", metavar="ANIMALSxFIXES", multiple=True, default=SIZES, show_default=True)
def main(parts, tag, sizes):
    with TemporaryDirectory() as folder:
        for part in parts or PARTS:
            if part in INTERFACES:
                rows = at_each_size(INTERFACES[part], tag, sizes, Path(folder))
                show([part, "animals x fixes", "seconds", "CPU seconds", "peak GB"], rows)
            elif part in OTHERS:
                OTHERS[part]()
            else:
                show(["job", "measured", "target"], targets(tag, Path(folder)))


if __name__ == "__main__":
    main()
