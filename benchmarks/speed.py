"""Time truepath at every size, through the library, the command line and the workflow.

    uv run python -m benchmarks.speed [PART...] [--tag gps] [--size 500x2000]

`library`, `command` and `workflow` time each job at each size, which takes hours at the default sizes.
`targets` includes the peers, and `growth` multiplies the fixes, animals, polygons and corners by ten.
`reading`, `sampling` and `tutorials` run the narrower benchmarks beside this one. With no part, all are run.
"""

import os

# The figures are for one thread, and the libraries read this as they load.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import re
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import truepath as tp
from benchmarks import meter, reading, sampling, workflow
from benchmarks.herds import TAGS, herd_file, islands_file
from benchmarks.meter import OURS, cost, truepath
from benchmarks.targets import targets
from truepath.models import MODELS

SIZES = ("1x100", "1x10000", "1x1000000", "500x2000")
# The exact sampler of the default model is a check for short tracks.
MOST_FIXES_SAMPLED_EXACTLY = 10_000
WITHIN = "1km"
QUESTIONS = ("--ranges", "--trips", "--stays", "--areas ISLANDS", f"--encounters {WITHIN}", "--by sex")
BARRIER = "--avoid ISLANDS"
STUDY = {"ranges": True, "trips": True, "encounters": WITHIN, "by": "sex"}


def models(file):
    """Only the GPS collar keeps the even schedule that `crw` needs."""
    return [name for name, model in MODELS.items() if "gps" in file.name or not model.even_steps]


def library(file, _):
    """The questions are put in turn to one fit, so each may gain from those before it."""
    read = cache(partial(cost, partial(tp.read, file)))
    fitted = cache(lambda: cost(partial(tp.fit, file)))
    islands = partial(islands_file, file)

    def ask(question, *arguments, **options):
        return cost(partial(getattr(fitted().answer, question), *arguments, **options))

    def fit_and_predict(**options):
        fixes = read().answer
        return cost(lambda: tp.fit(fixes, **options).predict())

    def parameters(model):
        fixes = read().answer
        return cost(lambda: tp.fit(fixes, model).parameters)

    yield "read", read
    for name in models(file):
        yield f"fit {name}", partial(parameters, name)
    yield "profile ctcrw", lambda: cost(partial(tp.fit(read().answer, "ctcrw").profile, "sigma"))
    yield "sample ctcrw", lambda: cost(partial(tp.sample, read().answer, "ctcrw"))
    if len(read().answer) <= MOST_FIXES_SAMPLED_EXACTLY:
        yield "sample", lambda: cost(partial(tp.sample, read().answer))
    yield "fit", fitted
    yield "predict", partial(ask, "predict")
    yield "draw", partial(ask, "draw", 10)
    yield "states", partial(ask, "predict", states=True)
    for question in ("metrics", "intervals", "home_ranges", "occurrence", "trips", "stays"):
        yield question, partial(ask, question)
    yield "time_in", lambda: ask("time_in", islands())
    yield "encounters", partial(ask, "encounters", WITHIN)
    yield "groups", partial(ask, "groups", "sex")
    yield "export", partial(ask, "export", file.with_suffix(".parquet"))
    yield "report", partial(ask, "report", file.with_suffix(".html"))
    yield "fit and predict, avoiding islands", lambda: fit_and_predict(avoid=islands())


def fit_command(file, options, program=OURS, **islands):
    words = [islands_file(file, **islands) if word == "ISLANDS" else word for word in options.split()]
    with TemporaryDirectory() as out:
        return truepath("fit", file, "--out", Path(out, "out"), *words, program=program)


def command(file, program):
    yield "read", partial(truepath, "read", file, "--out", file.with_name("read.csv"), program=program)
    variants = [
        "",
        "--draws 10 --export parquet",
        *QUESTIONS,
        BARRIER,
        *(f"--model {name}" for name in models(file)),
    ]
    variants += ["--model ctcrw --intervals profile", "--model ctcrw --bayes"]
    whole_study = " ".join(
        f"--{key}" if value is True else f"--{key} {value}" for key, value in STUDY.items()
    )
    for options in ["", whole_study, *(f"--no-report {each}" for each in variants)]:
        yield f"fit {options}".strip(), partial(fit_command, file, options, program)


def pipeline(file, program):
    def run(**keys):
        return meter.workflow({"tracks": {"files": [str(file)], **keys}}, program)

    def everything():
        islands = str(islands_file(file))
        return run(**STUDY, stays=True, areas=islands, avoid=islands)

    yield "tracks", run
    yield f"tracks with {', '.join(STUDY)}", partial(run, **STUDY)
    yield "tracks with every question and a barrier", everything


def at_each_size(jobs, files, only, programs):
    """The first file is small, and is there so that everything is compiled."""
    for number, file in enumerate(files):
        for versions in zip(*(jobs(file, program) for program in programs), strict=True):
            if re.search(only, name := versions[0][0]):
                figures = [f"{figure:.3f}" for _, job in versions for figure in job()[:3]]
                if number:
                    yield name, file.stem, *figures


def growth(tag, folder, only):
    """CPU seconds at a trifling size, which shows the start-up, at a fair size, and at ten times that."""

    def seconds(options, animals=1, fixes=2000, **islands):
        return fit_command(herd_file(tag, animals, fixes, folder), options, **islands).processor_seconds

    questions = " ".join(each for each in QUESTIONS if "--by" not in each)
    trials = [
        ("fixes", questions, {}, "fixes", (100, 2000, 20_000)),
        ("animals", questions, {"fixes": 100}, "animals", (2, 4, 40)),
        ("fixes", BARRIER, {}, "fixes", (100, 1000, 10_000)),
    ]
    for option in ("--areas ISLANDS", BARRIER):
        trials += [("polygons", option, {}, "count", (1, 100, 1000))]
        trials += [("corners", option, {}, "corners", (8, 200, 2000))]
    for what, options, fixed, key, sizes in (each for each in trials if re.search(only, each[1])):
        least, small, large = (seconds(f"--no-report {options}", **fixed, **{key: size}) for size in sizes)
        figures = (f"{figure:.2f}" for figure in (least, small, large))
        yield options, f"{', '.join(map(str, sizes))} {what}", *figures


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
PARTS = ["targets", "growth", *INTERFACES, *OTHERS]


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--tag", type=click.Choice(list(TAGS)), default="argos", show_default=True)
@click.option("--size", "sizes", metavar="ANIMALSxFIXES", multiple=True, default=SIZES, show_default=True)
@click.option("--only", default="", metavar="PATTERN", help="Run the jobs whose names match.")
@click.option(
    "--beside",
    type=click.Path(exists=True, resolve_path=True),
    help="Another release's `truepath`, to run each command too.",
)
def main(parts, tag, sizes, only, beside):
    with TemporaryDirectory() as folder:
        for part in parts or PARTS:
            if part in INTERFACES:
                files = (
                    herd_file(tag, *map(int, size.split("x")), Path(folder)) for size in ("2x100", *sizes)
                )
                programs = [OURS, beside] if beside and part != "library" else [OURS]
                rows = at_each_size(INTERFACES[part], files, only, programs)
                show([part, "animals x fixes", *["seconds", "CPU seconds", "peak GB"] * len(programs)], rows)
            elif part == "growth":
                show(["options", "sizes", "trifling", "fair", "ten times"], growth(tag, Path(folder), only))
            elif part in OTHERS:
                OTHERS[part]()
            else:
                show(["job", "measured", "target"], targets(tag, Path(folder), beside))


if __name__ == "__main__":
    main()
